package dev.candor.server.http;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.Role;
import dev.candor.model.api.TokenView;
import dev.candor.model.history.ChangeView;
import dev.candor.model.people.Attestation;
import dev.candor.model.people.Means;
import dev.candor.model.text.Durations;
import dev.candor.server.access.Caller;
import dev.candor.server.access.Secrets;
import dev.candor.store.StoredToken;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the tokens of every kind, and holds each kind to its rules. */
public record Issuer(TokenRoutes.Book book, InstantSource clock) {
  /** A machine's word is asked for again so often, so a closed account soon loses its access. */
  public static final Duration TICKET = Duration.ofMinutes(15);

  private static final Duration USUAL_OWN = Duration.ofDays(30);
  private static final Duration LONGEST_OWN = Duration.ofDays(90);

  /** For so long, the holder of an expired token is told that it has expired. */
  private static final Duration REMEMBERED = Duration.ofDays(30);

  /** Of one user's own tokens, and of their sign-ins. */
  private static final int MOST = 100;

  /** A token that has just been made. */
  public record Issued(StoredToken token, String secret) {
    TokenView view() {
      return TokenRoutes.view(token, secret);
    }

    @Override
    public String toString() {
      return "token " + token.id();
    }
  }

  /** Throws if the caller's token has expired. */
  public static Caller unexpired(Caller caller, long now) {
    StoredToken token = caller.held();
    if (token != null && token.hasExpired(now)) {
      throw new ApiFailure(
          401,
          "this %s expired %s ago; %s"
              .formatted(
                  token.means() == Means.PROVIDER ? "sign-in" : "token",
                  Durations.format(now - requireNonNull(token.expiresAt())),
                  switch (token.means()) {
                    case TOKEN -> "ask an admin for another";
                    case PROVIDER -> "sign in again with 'candor login'";
                    case OWN_TOKEN, MACHINE, TASK -> "get another";
                  }));
    }
    return caller;
  }

  Issued byAdmin(Caller admin, String user, Role role, @Nullable Duration life) {
    if (life != null && (role == Role.AGENT || role == Role.VOUCHER)) {
      throw new ApiFailure(
          400,
          "expires_in: a token for an agent or a voucher lasts until it is revoked; leave this out");
    }
    return save(
        draft(user, role, life, null, null),
        admin.user(),
        "made for %s, with role %s".formatted(user, role.code()));
  }

  /** It has no more rights than the caller, and ends with whatever let the caller in. */
  Issued own(Caller caller, Role role, @Nullable Duration asked) {
    StoredToken held = caller.held();
    if (held == null || held.means() == Means.OWN_TOKEN) {
      throw new ApiFailure(
          403,
          caller.parent() != null
              ? "a task cannot make a token, since the token would outlast the task"
              : "a token that you made yourself cannot make another; sign in, or use the token that an admin gave you");
    }
    if (role != caller.role() && role != Role.VIEWER) {
      throw new ApiFailure(403, "only an admin may make a token with the role " + role.code());
    }
    Duration longest = longestFrom(held);
    if (asked != null && asked.compareTo(longest) > 0) {
      throw new ApiFailure(
          400, "expires_in: may be at most " + Durations.format(longest.toMillis()) + " for you");
    }
    if (live(caller.user(), Means.OWN_TOKEN).size() >= MOST) {
      throw new ApiFailure(
          409, "you have %s tokens already, which is the limit; revoke some".formatted(MOST));
    }
    return save(
        draft(
            caller.user(),
            role,
            Objects.requireNonNullElse(asked, Collections.min(List.of(USUAL_OWN, longest))),
            held.anchor(),
            new StoredToken.Origin(Means.OWN_TOKEN, null, held.groups())),
        caller.user(),
        "made for %s, with role %s".formatted(caller.user(), role.code()));
  }

  private Duration longestFrom(StoredToken held) {
    Long end = held.means() == Means.TOKEN ? held.expiresAt() : null;
    return end == null
        ? LONGEST_OWN
        : Collections.min(List.of(LONGEST_OWN, Duration.ofMillis(end - clock.millis())));
  }

  /** These are too many to be noted among the changes. */
  Issued ticket(Caller machine, Attestation word) {
    Issued ticket =
        draft(
            word.user(),
            Role.USER,
            TICKET,
            machine.token(),
            new StoredToken.Origin(Means.MACHINE, machine.user(), word));
    sweep();
    book.save(ticket.token());
    return ticket;
  }

  Issued signedIn(String provider, Attestation word, Duration life) {
    List<StoredToken> earlier = live(word.user(), Means.PROVIDER);
    earlier
        .subList(0, Math.max(0, earlier.size() + 1 - MOST))
        .forEach(oldest -> book.revoke(oldest.id()));
    return save(
        draft(
            word.user(),
            Role.USER,
            life,
            null,
            new StoredToken.Origin(Means.PROVIDER, provider, word)),
        word.user(),
        "made by signing in");
  }

  private List<StoredToken> live(String user, Means means) {
    return book.all().stream()
        .filter(
            token ->
                token.user().equals(user)
                    && token.means() == means
                    && !token.hasExpired(clock.millis()))
        .toList();
  }

  private Issued draft(
      String user,
      Role role,
      @Nullable Duration life,
      @Nullable String parent,
      StoredToken.@Nullable Origin origin) {
    String secret = Secrets.newToken();
    long now = clock.millis();
    return new Issued(
        new StoredToken(
            Secrets.randomHex(6),
            Secrets.hash(secret),
            user,
            role,
            now,
            life == null ? null : now + life.toMillis(),
            parent,
            origin),
        secret);
  }

  private Issued save(Issued issued, String by, String action) {
    sweep();
    book.save(
        issued.token(),
        ChangeView.of(clock.millis(), by, ChangeView.Subject.TOKEN, issued.token().id(), action));
    return issued;
  }

  private void sweep() {
    long now = clock.millis();
    List<String> stale =
        book.all().stream()
            .filter(
                token ->
                    token.hasExpired(
                        token.means() == Means.MACHINE ? now : now - REMEMBERED.toMillis()))
            .map(StoredToken::id)
            .toList();
    if (!stale.isEmpty()) {
      book.forget(stale);
    }
  }
}
