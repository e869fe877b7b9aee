package dev.candor.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.api.Role;
import dev.candor.model.history.ChangeView;
import dev.candor.server.access.Caller;
import dev.candor.server.access.Secrets;
import dev.candor.store.StoredToken;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What takes the passing of time. The pages' own tests have the rest. */
class LoginsTest {
  private final Map<String, StoredToken> rows = new LinkedHashMap<>();
  private Instant now = Instant.EPOCH;
  private final Logins logins =
      new Logins(
          new TokenRoutes.Book() {
            @Override
            public void save(StoredToken token, ChangeView... notes) {
              rows.put(token.id(), token);
            }

            @Override
            public List<StoredToken> all() {
              return List.copyOf(rows.values());
            }

            @Override
            public boolean revoke(String id, ChangeView... notes) {
              return rows.remove(id) != null;
            }

            @Override
            public void forget(List<String> ids) {
              ids.forEach(rows::remove);
            }
          },
          () -> now,
          null);

  @BeforeEach
  void addToken() {
    rows.put("admin", new StoredToken("admin", Secrets.hash("secret"), "ann", Role.ADMIN, 0));
  }

  @Test
  void aLinkExpiresAndIsNoSession() {
    String early = logins.link("admin");
    String late = logins.link("admin");
    assertThat(logins.caller(early)).isEmpty();
    now = now.plus(Duration.ofMinutes(14));
    assertThat(logins.caller(logins.redeem(early))).map(Caller::user).contains("ann");
    now = now.plus(Duration.ofMinutes(1));
    assertThatThrownBy(() -> logins.redeem(late)).hasMessageContaining("expired");
  }

  @Test
  void aSessionExpiresAndLeavesNoRow() {
    String session = logins.begin("secret");
    now = now.plus(Logins.SESSION).minusSeconds(1);
    assertThat(logins.caller(session)).isPresent();
    now = now.plusSeconds(1);
    assertThat(logins.caller(session)).isEmpty();
    logins.begin("secret");
    assertThat(rows).hasSize(2);
  }

  @Test
  void aTokenKeepsOnlyItsLatestSessions() {
    List<String> sessions = Stream.generate(() -> logins.begin("secret")).limit(40).toList();
    assertThat(sessions.stream().filter(session -> logins.caller(session).isPresent()))
        .containsExactlyElementsOf(sessions.subList(8, 40));
  }

  @Test
  void aNewAdminTokenEndsTheSessionsOfTheOld() {
    String session = logins.begin("secret");
    rows.put("admin", new StoredToken("admin", Secrets.hash("new"), "ann", Role.ADMIN, 0));
    assertThat(logins.caller(session)).isEmpty();
  }
}
