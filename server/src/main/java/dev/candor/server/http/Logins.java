package dev.candor.server.http;

import dev.candor.model.api.LoginView;
import dev.candor.model.api.Role;
import dev.candor.model.people.Means;
import dev.candor.server.access.Caller;
import dev.candor.server.access.Secrets;
import dev.candor.server.provider.Provider;
import dev.candor.server.standby.Standby;
import dev.candor.store.StoredToken;
import io.javalin.http.Context;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Login links and browsers' sessions. Each stems from a token, has that token's rights, and ends
 * with it. They are kept among the tokens, so that all servers or routers know them, but under a
 * hash that no bearer token has: a stolen cookie cannot submit a command.
 */
public final class Logins {
  public static final Duration SESSION = Duration.ofDays(7);

  private static final Logger LOG = LoggerFactory.getLogger(Logins.class);
  private static final Duration LINK = Duration.ofMinutes(15);
  private static final String LINKS = StoredToken.LOGIN + "link:";
  private static final String SESSIONS = StoredToken.LOGIN + "session:";

  /** Of links, and of sessions. The oldest gives way. */
  private static final int MOST_PER_TOKEN = 32;

  private final TokenRoutes.Book book;
  private final InstantSource clock;
  private final SignIns signIns;

  /** A link's or a session's row, and the token that it stems from. */
  private record Login(StoredToken row, StoredToken token) {}

  public Logins(TokenRoutes.Book book, InstantSource clock, @Nullable Provider provider) {
    this.book = book;
    this.clock = clock;
    this.signIns = new SignIns(new Issuer(book, clock), provider);
  }

  public SignIns signIns() {
    return signIns;
  }

  static boolean isLogin(StoredToken row) {
    return row.id().startsWith(StoredToken.LOGIN);
  }

  /** The scheme, host and port by which the client came, also through a standby or a proxy. */
  public static String origin(Context context) {
    return Objects.requireNonNullElse(context.header(Standby.SCHEME), context.scheme())
        + "://"
        + Objects.requireNonNullElse(
            context.header(Standby.HOST), Objects.toString(context.host(), ""));
  }

  public List<Route> routes() {
    return Stream.concat(
            Stream.of(Route.post("/v1/logins", Route.Access.READERS, this::link)),
            signIns.routes().stream())
        .toList();
  }

  private void link(Call call) {
    if (call.caller().parent() != null) {
      throw new ApiFailure(403, "a task cannot log in, since a session would outlast it");
    }
    StoredToken held = call.caller().held();
    // A machine's ticket would end the session within minutes.
    String code =
        link(
            held != null && held.means() == Means.MACHINE
                ? new Issuer(book, clock).own(call.caller(), Role.USER, SESSION).token().id()
                : call.caller().token());
    call.reply(
        201,
        new LoginView(origin(call.context()) + "/login?code=" + code, clock.instant().plus(LINK)));
  }

  /** Gives a link's code, for the token with this id. */
  String link(String tokenId) {
    return add(LINKS, reader(token -> token.id().equals(tokenId)));
  }

  public boolean isLink(String code) {
    return find(LINKS, code).isPresent();
  }

  /** Uses a link up, and gives a session's secret for it. */
  public String redeem(String code) {
    return open(useUp(code));
  }

  private synchronized StoredToken useUp(String code) {
    return find(LINKS, code)
        .filter(link -> book.revoke(link.row().id()))
        .map(Login::token)
        .orElseThrow(() -> new ApiFailure(401, "this link has been used or has expired"));
  }

  /** Gives a session's secret for a token's. */
  public String begin(String token) {
    return open(withSecret(token));
  }

  private String open(StoredToken token) {
    String session = add(SESSIONS, token);
    LOG.info("{} has logged in to the pages, with token {}", token.user(), token.id());
    return session;
  }

  /** For a request that shows a token in place of a session. */
  public Caller holder(String token) {
    return Caller.holding(withSecret(token));
  }

  public Optional<Caller> caller(String session) {
    return find(SESSIONS, session).map(login -> Caller.holding(login.token()));
  }

  public void end(String session) {
    find(SESSIONS, session).ifPresent(login -> book.revoke(login.row().id()));
  }

  private StoredToken withSecret(String secret) {
    String hash = Secrets.hash(secret);
    return reader(token -> token.hash().equals(hash));
  }

  private StoredToken reader(Predicate<StoredToken> wanted) {
    StoredToken token =
        book.all().stream()
            .filter(wanted)
            .findFirst()
            .orElseThrow(
                () -> new ApiFailure(401, "this token is not known here; ask an admin for one"));
    Issuer.unexpired(Caller.holding(token), clock.millis());
    if (token.role() == Role.AGENT
        || token.role() == Role.VOUCHER
        || token.id().equals(StoredToken.FEDERATION_ID)) {
      throw new ApiFailure(403, "the token of an agent, a voucher or a router cannot log in");
    }
    return token;
  }

  private Optional<Login> find(String kind, String secret) {
    if (secret.isEmpty()) {
      return Optional.empty(); // A stranger's visit costs no query.
    }
    List<StoredToken> all = book.all();
    String stem = stem(kind, secret);
    return all.stream()
        .filter(row -> row.id().startsWith(stem) && !hasExpired(row))
        .flatMap(
            row ->
                all.stream()
                    .filter(
                        token ->
                            token.id().equals(tokenId(row))
                                && !token.hasExpired(clock.millis())
                                && row.hash().equals(hash(token, secret)))
                    .map(token -> new Login(row, token)))
        .findFirst();
  }

  private String add(String kind, StoredToken token) {
    int kept = 0;
    for (StoredToken row : book.all().reversed()) {
      boolean sibling = row.id().startsWith(kind) && tokenId(row).equals(token.id());
      if (isLogin(row) && (hasExpired(row) || (sibling && ++kept >= MOST_PER_TOKEN))) {
        book.revoke(row.id());
      }
    }
    String secret = Secrets.randomHex(24);
    book.save(
        new StoredToken(
            stem(kind, secret) + token.id(),
            hash(token, secret),
            token.user(),
            token.role(),
            clock.millis()));
    return secret;
  }

  private boolean hasExpired(StoredToken row) {
    return clock.millis() - row.createdAt()
        >= (row.id().startsWith(LINKS) ? LINK : SESSION).toMillis();
  }

  /** A row's id is this, and then its token's. */
  private static String stem(String kind, String secret) {
    return kind + Secrets.hash(secret).substring(0, 16) + ":";
  }

  private static String tokenId(StoredToken row) {
    return row.id().substring(row.id().lastIndexOf(':') + 1);
  }

  /** It takes in the token's own, so that a new admin token ends the old one's sessions. */
  private static String hash(StoredToken token, String secret) {
    return StoredToken.LOGIN + Secrets.hash(token.hash() + secret);
  }
}
