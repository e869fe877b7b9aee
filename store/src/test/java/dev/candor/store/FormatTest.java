package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.Role;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.pod.PodId;
import dev.candor.model.state.LiveState;
import dev.candor.store.database.Backups;
import dev.candor.store.database.PostgresAddress;
import dev.candor.store.database.Restoration;
import dev.candor.store.database.Sqlite;
import dev.candor.store.database.Stores;
import dev.candor.testkit.PrivatePostgres;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A store that the first release wrote must open in every later one. Never edit that file. */
class FormatTest extends StoreFixture {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theFirstFormatGivesTheAnswersOfAStoreWrittenToday(boolean moved)
      throws IOException, SQLException {
    EveryRow.write(store);
    List<Object> today = EveryRow.read(store);
    String checksum = "SELECT checksum FROM flyway_schema_history WHERE version = '1'";
    long firstMigration = number(checksum);

    file = file.resolveSibling("kept.db");
    try (InputStream kept = getClass().getResourceAsStream("format-1.sql");
        Connection connection = connect()) {
      connection
          .createStatement()
          .executeUpdate(new String(kept.readAllBytes(), StandardCharsets.UTF_8));
      Handle handle = Jdbi.open(connection);
      for (String table : handle.select(Sqlite.CATALOG).mapTo(String.class).list()) {
        assertThat(number("SELECT count(*) FROM " + table)).as(table).isPositive();
      }
    }
    assertThat(number(checksum)).as("a released migration never changes").isEqualTo(firstMigration);

    try (Store old = moved ? moveToPostgres() : open()) {
      assertThat(EveryRow.read(old)).isEqualTo(today);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void factsThatWereOnlyInTextsGetTheirOwnPlaces(boolean moved) throws IOException, SQLException {
    file = file.resolveSibling("kept.db");
    try (InputStream kept = getClass().getResourceAsStream("format-1.sql");
        Connection connection = connect()) {
      connection
          .createStatement()
          .executeUpdate(
              new String(kept.readAllBytes(), StandardCharsets.UTF_8)
                  + """
        UPDATE attempts SET workdir = '"pod:lab/train-0#1f2e3d4c"';
        UPDATE jobs SET ending = json_set(ending, '$.terminations.launch_failed', 1, '$.message', 'no /secret (task 1, launch_failed)');
        UPDATE live_jobs SET progress = json_set(progress, '$.terminations.launch_failed', 1, '$.failure', 'no /secret (launch_failed)');
        """);
    }

    try (Store old = moved ? moveToPostgres() : open()) {
      old.lead("here");
      List<LiveState.LiveJob> live = old.load(0).state().jobs();
      assertThat(live)
          .isNotEmpty()
          .allMatch(job -> job.progress().failure().termination() == Termination.LAUNCH_FAILED);
      assertThat(old.endings(2)).extracting(WhyView.Ending::forJob).containsExactly("2");
      assertThat(old.endedJobs(List.of(1L, 2L, 3L)).values())
          .isNotEmpty()
          .allMatch(job -> job.cause().termination() == Termination.LAUNCH_FAILED);
      assertThat(
              Stream.of(1, 2, 3).flatMap(job -> old.attempts(job, null, 0, 10).stream()).toList())
          .isNotEmpty()
          .allMatch(
              attempt ->
                  attempt.workdir() == null
                      && attempt.pod().equals(new PodId("lab/train-0", "1f2e3d4c")));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBackupOfTheFirstFormatIsRestoredWithItsTokensUnconfirmed(boolean moved)
      throws IOException, SQLException {
    file = file.resolveSibling("backup.db");
    try (InputStream kept = getClass().getResourceAsStream("format-1.sql");
        Connection connection = connect()) {
      connection
          .createStatement()
          .executeUpdate(new String(kept.readAllBytes(), StandardCharsets.UTF_8));
    }
    Path backup = file;
    file = file.resolveSibling("restored.db");
    PostgresAddress target = moved ? address(PrivatePostgres.shared().newDatabase()) : null;

    Restoration restoration =
        (moved ? Backups.move(backup, target, false) : Backups.restore(backup, file, false))
            .orElseThrow();

    assertThat(restoration.tokens()).containsExactly(new Restoration.Token("t", "ann", Role.USER));
    assertThat(restoration.nextJob()).isGreaterThan(1_000_000);
    try (Store restored = moved ? Stores.postgres(target, registry) : open()) {
      restored.lead("here");
      assertThat(restored.load(EveryRow.END).tokens())
          .extracting(StoredToken::hash)
          .containsExactly(StoredToken.UNCONFIRMED + "hash");
    }
  }

  private Store moveToPostgres() {
    PostgresAddress target = address(PrivatePostgres.shared().newDatabase());
    Backups.move(file, target, true);
    return Stores.postgres(target, registry);
  }
}
