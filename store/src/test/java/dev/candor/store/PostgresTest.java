package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.api.Role;
import dev.candor.model.event.Event;
import dev.candor.model.history.JobAction;
import dev.candor.model.job.JobState;
import dev.candor.store.StoreFailure.Kind;
import dev.candor.store.database.PostgresAddress;
import dev.candor.store.database.Stores;
import dev.candor.testkit.PrivatePostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresTest extends StoreFixture {
  private final List<Event> submit = Samples.accepted(Samples.job(1, "ann", "a"), JobState.WAITING);

  @Override
  boolean onPostgres() {
    return true;
  }

  @Test
  void aStandbyNamesTheLeaderAndTakesOverOnlyWhenTheLeaseEnds() throws SQLException {
    try (Store standby = open()) {
      standby.leader(); // Connects, so that the lease cannot end meanwhile.
      long renewed = System.nanoTime();
      store.lead("first");
      assertThat(standby.lead("second"))
          .extracting(Leader::self, Leader::address)
          .containsExactly(false, "first");
      assertFails(Kind.FENCED, () -> standby.load(2_000));
      standby.resign();
      commit(submit);

      execute("UPDATE lease SET expires_at = expires_at - " + Leader.TERM.toMillis());
      // That is how a step of the database's clock looks, so the standby waits by its own.
      assertThat(standby.leader()).isEmpty();
      while (!standby.lead("second").self()) {
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
      }
      assertThat(Duration.ofNanos(System.nanoTime() - renewed))
          .isGreaterThan(Leader.TERM.minusMillis(10));

      assertFails(Kind.FENCED, () -> commit(new Event.NodeChanged(Samples.node(true))));
      assertFails(Kind.FENCED, () -> store.load(2_000));
      assertThat(standby.load(2_000).state().nodes()).isEmpty();
      standby.resign();
      assertThat(store.lead("first").self()).isTrue();
      assertThat(store.load(3_000).state().jobs()).hasSize(1);
    }
  }

  @Test
  void tablesThatWereLoadedFromADumpAreKnownForRestored() throws IOException {
    StoredToken token = new StoredToken("t", "hash", "ann", Role.USER, 6);
    store.commit(submit, List.of(new Write.TokenSaved(token)), 2_000);
    assertThat(reopen(3_000).tokens()).containsExactly(token);
    store.resign();
    String original = url;
    url = PrivatePostgres.shared().newDatabase();
    PrivatePostgres.shared().restoreDump(original, url);

    try (Store restored = open()) {
      restored.lead("second");
      Loaded loaded = restored.load(4_000);
      assertThat(loaded.state().lastJobId()).isGreaterThan(1_000_000);
      assertThat(restored.token("hash")).isEmpty();
      assertThat(loaded.tokens()).extracting(StoredToken::confirmed).containsExactly(token);
      assertThat(restored.load(5_000).state().lastJobId()).isEqualTo(loaded.state().lastJobId());
    }
  }

  @Test
  void aLeaseFromBeforeTheClockWasSetBackHoldsNobodyUp() throws SQLException {
    execute("UPDATE lease SET expires_at = expires_at + 3600000");
    try (Store standby = open()) {
      assertThat(standby.lead("second").self()).isTrue();
    }
  }

  @Test
  void aLeaderStuckInsideItsCommitRenewsButCanBeReplaced() throws Exception {
    try (Connection obstacle = connect();
        Store standby = open()) {
      obstacle.setAutoCommit(false);
      obstacle.createStatement().execute("LOCK TABLE job_actions IN SHARE MODE");
      List<Write> writes = List.of(new Write.Acted(1, 5, JobAction.Kind.HOLD));
      CompletableFuture<Void> stuck =
          CompletableFuture.runAsync(
              () -> assertFails(Kind.FENCED, () -> store.commit(submit, writes, 2_000)));
      while (!stuck.isDone() && number("SELECT count(*) FROM pg_locks WHERE NOT granted") == 0) {
        Thread.sleep(20);
      }
      assertThat(store.lead("first").self()).isTrue();

      execute("UPDATE lease SET expires_at = 0");
      standby.lead("second");

      assertThat(standby.load(2_000).state().jobs()).isEmpty();
      stuck.join();
    }
  }

  @Test
  void serversThatStartTogetherElectOne() {
    PostgresAddress fresh = address(PrivatePostgres.shared().newDatabase());
    List<Store> stores = Stream.generate(() -> Stores.postgres(fresh, registry)).limit(4).toList();

    stores.stream()
        .map(each -> CompletableFuture.runAsync(() -> each.lead("x"), Thread.ofPlatform()::start))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(stores)
        .satisfiesOnlyOnce(each -> assertThatNoException().isThrownBy(() -> each.load(1)));
    stores.forEach(Store::close);
  }

  @Test
  void aStoreFromANewerVersionIsRefusedUntouched() throws SQLException {
    store.resign();
    execute("UPDATE flyway_schema_history SET version = '999' WHERE version = '1'");

    assertFails(Kind.REFUSED, () -> store.lead("first"));
    assertThatThrownBy(() -> store.load(2_000)).hasMessage("a newer version of Candor wrote it");
    assertThat(number("SELECT expires_at FROM lease")).isZero();
    assertThat(number("SELECT epoch FROM cluster")).isEqualTo(founded.epoch());
  }

  @Test
  void aWrongPasswordOrDatabaseIsRefusedInPlainWords() {
    PostgresAddress wrong = PostgresAddress.parse(url, Map.of("PGPASSWORD", "hunter2"));
    try (Store stranger = Stores.postgres(wrong, registry);
        Store lost = Stores.postgres(address(url + "x"), registry)) {
      assertThatThrownBy(() -> stranger.lead("x"))
          .hasMessage("the database refuses: password authentication failed for user \"candor\"");
      assertFails(Kind.REFUSED, () -> lost.lead("x"));
    }
  }

  @Test
  void thePasswordMayBeInAFile(@TempDir Path folder) throws IOException {
    String password = PrivatePostgres.shared().environment().get("PGPASSWORD");
    Path secret = Files.writeString(folder.resolve("secret"), password + "\n");
    PostgresAddress address =
        PostgresAddress.parse(
            url + "?sslmode=disable", Map.of("CANDOR_DATABASE_PASSWORD_FILE", secret.toString()));
    try (Store standby = Stores.postgres(address, registry)) {
      assertThat(standby.endedJobs(List.of(1L))).isEmpty();
    }
    assertThat(address.toString()).doesNotContain(password);
  }

  @Test
  void aFullDiskIsNamed() throws SQLException {
    execute(
        """
        CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN RAISE disk_full USING MESSAGE = ''no space left''; END';
        CREATE TRIGGER no_room BEFORE INSERT ON jobs EXECUTE FUNCTION no_room()""");

    assertThatThrownBy(() -> commit(submit))
        .hasMessage("the database's disk is full: no space left");
  }

  @Test
  void aDatabaseThatWasKilledIsAwayAndThenHasEveryCommit() {
    try (PrivatePostgres postgres = PrivatePostgres.start();
        Store own =
            Stores.postgres(
                PostgresAddress.parse(postgres.newDatabase(), postgres.environment()), registry)) {
      own.lead("first");
      own.load(1_000);
      own.commit(submit, List.of(), 2_000);

      postgres.kill();
      assertFails(Kind.AWAY, () -> own.commit(List.of(), List.of(), 3_000));
      assertFails(Kind.AWAY, () -> own.lead("first"));
      assertFails(Kind.AWAY, () -> own.endings(1));
      postgres.restart();

      assertThat(own.lead("first").self()).isTrue();
      assertThat(own.load(4_000).state().jobs()).hasSize(1);
    }
  }
}
