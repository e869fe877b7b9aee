package dev.candor.server.http;

import static dev.candor.server.http.Route.Access.ADMINS;
import static dev.candor.server.http.Route.Access.READERS;

import dev.candor.model.api.Role;
import dev.candor.model.api.TokenView;
import dev.candor.model.document.Document;
import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.history.ChangeView;
import dev.candor.model.people.Attestation;
import dev.candor.model.people.Means;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import dev.candor.server.access.Caller;
import dev.candor.store.StoredToken;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes, lists and revokes tokens: all for an admin, and their own for others. */
public record TokenRoutes(Book book, InstantSource clock) {
  /**
   * Where tokens are kept. A change is durable once its call returns, with any notes of who made
   * it.
   */
  public interface Book {
    /** It refuses one whose parent has been revoked. */
    void save(StoredToken token, ChangeView... notes);

    /** Oldest first. */
    List<StoredToken> all();

    /** Whether there was one with this id. Those that stem from it go too. */
    boolean revoke(String id, ChangeView... notes);

    /** Deletes tokens that have expired. */
    void forget(List<String> ids);
  }

  public List<Route> routes() {
    return List.of(
        Route.post("/v1/tokens", READERS, this::create),
        Route.get("/v1/tokens", READERS, this::list, "limit", "cursor"),
        Route.post("/v1/tokens/{id}/confirm", ADMINS, this::confirm),
        Route.delete("/v1/tokens/{id}", READERS, this::revoke),
        Route.post("/v1/tickets", Route.Access.VOUCHERS, this::vouch));
  }

  private void create(Call call) {
    Caller caller = call.caller();
    Fields fields = new Fields(Document.parse(call.body()), List.of("user", "role", "expires_in"));
    String user = fields.get("user").map(name -> name.as(Names::dotted)).orElse(caller.user());
    Role role =
        fields
            .get("role")
            .map(name -> name.choice(Role.class))
            .orElse(caller.role() == Role.VIEWER ? Role.VIEWER : Role.USER);
    Duration life = fields.get("expires_in").map(Value::positiveDuration).orElse(null);
    if (!caller.isAdmin() && !user.equals(caller.user())) {
      throw new ApiFailure(403, "only an admin may make a token for another user");
    }
    Issuer issuer = new Issuer(book, clock);
    call.reply(
        201,
        (caller.isAdmin()
                ? issuer.byAdmin(caller, user, role, life)
                : issuer.own(caller, role, life))
            .view());
  }

  private void vouch(Call call) {
    Fields fields = new Fields(Document.parse(call.body()), List.of("user", "groups"));
    List<String> groups = fields.items("groups").stream().map(Value::text).toList();
    Attestation word =
        fields
            .require("user")
            .as(
                user ->
                    Attestation.of(
                        user, Attestation.Source.MACHINE, groups, System.currentTimeMillis()));
    call.reply(201, new Issuer(book, clock).ticket(call.caller(), word).view());
  }

  private void list(Call call) {
    List<TokenView> all =
        book.all().stream()
            .filter(token -> !Logins.isLogin(token) && token.means() != Means.MACHINE)
            .filter(token -> isTheirs(call.caller(), token))
            .map(token -> view(token, null))
            .toList();
    call.reply(Pages.named(all, TokenView::id, call.query(), 100));
  }

  /**
   * Those that an admin made are only an admin's, since a name alone does not show whose they are:
   * a machine's token may have a user's.
   */
  private static boolean isTheirs(Caller caller, StoredToken token) {
    return caller.isAdmin()
        || (caller.held() != null
            && token.means() != Means.TOKEN
            && token.user().equals(caller.user())
            && (caller.role() == Role.USER || token.role() == Role.VIEWER));
  }

  private synchronized void confirm(Call call) {
    String id = call.path("id");
    StoredToken token =
        book.all().stream()
            .filter(each -> each.id().equals(id) && !Logins.isLogin(each))
            .findAny()
            .orElseThrow(() -> unknown(id));
    if (!token.isConfirmed()) {
      book.save(token.confirmed(), note(call, id, "confirmed after a restore"));
    }
    call.reply(view(token.confirmed(), null));
  }

  private static ApiFailure unknown(String id) {
    return new ApiFailure(404, "no token has the id " + Words.quote(id));
  }

  /** Never beside a confirmation, which would bring the token back. */
  private synchronized void revoke(Call call) {
    String id = call.path("id");
    if (!call.caller().isAdmin()
        && book.all().stream()
            .noneMatch(token -> token.id().equals(id) && isTheirs(call.caller(), token))) {
      throw new ApiFailure(
          404,
          "you have made no token %s, and only an admin may revoke others"
              .formatted(Words.quote(id)));
    }
    if (id.equals(StoredToken.ADMIN_ID)) {
      throw new ApiFailure(
          409,
          "this is the token in admin.token; to replace it, restart every server with a new"
              + " CANDOR_ADMIN_TOKEN");
    }
    if (!book.revoke(id, note(call, id, "revoked"))) {
      throw unknown(id);
    }
    call.context().status(204);
  }

  private ChangeView note(Call call, String id, String action) {
    return ChangeView.of(
        clock.millis(), call.caller().user(), ChangeView.Subject.TOKEN, id, action);
  }

  static TokenView view(StoredToken token, @Nullable String secret) {
    return new TokenView(
        token.id(),
        token.user(),
        token.role(),
        Instant.ofEpochMilli(token.createdAt()),
        token.expiresAt() == null ? null : Instant.ofEpochMilli(token.expiresAt()),
        token.means(),
        !token.isConfirmed(),
        secret);
  }
}
