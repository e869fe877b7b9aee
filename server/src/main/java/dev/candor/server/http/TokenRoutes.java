package dev.candor.server.http;

import static dev.candor.server.http.Route.Access.ADMINS;

import dev.candor.model.api.Role;
import dev.candor.model.api.TokenView;
import dev.candor.model.document.Document;
import dev.candor.model.document.Fields;
import dev.candor.model.history.ChangeView;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import dev.candor.server.access.Secrets;
import dev.candor.server.access.Tokens;
import dev.candor.store.StoredToken;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes, lists and revokes tokens. */
public record TokenRoutes(Book book, InstantSource clock) {
  /**
   * Where tokens are kept. A change is durable once its call returns, with any notes of who made
   * it.
   */
  public interface Book {
    void save(StoredToken token, ChangeView... notes);

    /** Oldest first. */
    List<StoredToken> all();

    /** Whether there was one with this id. */
    boolean revoke(String id, ChangeView... notes);
  }

  public List<Route> routes() {
    return List.of(
        Route.post("/v1/tokens", ADMINS, this::create),
        Route.get("/v1/tokens", ADMINS, this::list, "limit", "cursor"),
        Route.post("/v1/tokens/{id}/confirm", ADMINS, this::confirm),
        Route.delete("/v1/tokens/{id}", ADMINS, this::revoke));
  }

  private void create(Call call) {
    Fields fields = new Fields(Document.parse(call.body()), List.of("user", "role"));
    String secret = Secrets.newToken();
    StoredToken token =
        Tokens.describe(
            secret,
            fields.require("user").as(Names::dotted),
            fields.get("role").map(role -> role.choice(Role.class)).orElse(Role.USER),
            clock.millis());
    book.save(
        token,
        note(
            call,
            token.id(),
            "made for %s, with role %s".formatted(token.user(), token.role().code())));
    call.reply(201, view(token, secret));
  }

  private void list(Call call) {
    List<TokenView> all =
        book.all().stream()
            .filter(token -> !Logins.isLogin(token))
            .map(token -> view(token, null))
            .toList();
    call.reply(Pages.named(all, TokenView::id, call.query(), 100));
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

  private static TokenView view(StoredToken token, @Nullable String secret) {
    return new TokenView(
        token.id(),
        token.user(),
        token.role(),
        Instant.ofEpochMilli(token.createdAt()),
        !token.isConfirmed(),
        secret);
  }
}
