package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.store.database.Backups;
import dev.candor.store.database.Sqlite;
import dev.candor.store.sql.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SqliteTest extends StoreFixture {
  private final Job job = Samples.job(1, "ann", "lab");

  @Test
  void readsAndCommitsDoNotWaitForEachOther() throws SQLException {
    commit(Samples.accepted(job, JobState.FAILED));
    try (Connection other = connect()) {
      other.createStatement().execute("BEGIN IMMEDIATE");
      assertThat(store.endedJobs(List.of(1L))).hasSize(1);
    }
    try (Connection other = connect();
        ResultSet open = other.createStatement().executeQuery("SELECT * FROM jobs")) {
      assertThat(open.next()).isTrue();
      commit(Samples.accepted(Samples.job(2, "ann", "lab"), JobState.FAILED));
      assertThat(store.endedJobs(List.of(1L, 2L))).hasSize(2);
    }
  }

  @Test
  void itsFilesArePrivate() throws IOException {
    try (Stream<Path> files = Files.list(file.getParent())) {
      assertThat(files)
          .contains(file, file.resolveSibling("candor.db-wal"))
          .allSatisfy(
              each ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(each)))
                      .isEqualTo("rw-------"));
    }
  }

  @Test
  void aStoreFromANewerVersionIsRefusedUntouched() throws SQLException, IOException {
    store.close();
    try (Connection connection = connect()) {
      connection
          .createStatement()
          .execute(
              """
              INSERT INTO flyway_schema_history
                (installed_rank, version, description, type, script, installed_by, execution_time, success)
              VALUES (999, '999', 'later', 'SQL', 'V999__later.sql', '', 0, 1)""");
    }
    execute("PRAGMA journal_mode = DELETE");
    byte[] before = Files.readAllBytes(file);

    assertThatThrownBy(() -> reopen(3_000)).hasMessage("a newer version of Candor wrote it");
    assertThat(file).hasBinaryContent(before);
  }

  @Test
  void aStoreFromOtherMigrationsIsRefusedUntouched() throws SQLException, IOException {
    store.close();
    execute("UPDATE flyway_schema_history SET checksum = 7");
    execute("PRAGMA journal_mode = DELETE");
    byte[] before = Files.readAllBytes(file);
    Path copy = file.resolveSibling("copy.db");

    assertThatThrownBy(() -> reopen(3_000)).hasMessageContaining("use that build");
    assertThatThrownBy(() -> Backups.copy(file, copy)).hasMessageContaining("use that build");
    assertThat(file).hasBinaryContent(before);
    assertThat(copy).doesNotExist();
  }

  @Test
  void aBugIsNotTakenForTheDatabasesFailure() {
    RuntimeException bug = new NullPointerException();
    try (Sessions sessions = new Sessions(new Sqlite(file).reader(), 1)) {
      assertThatThrownBy(
              () ->
                  sessions.use(
                      _ -> {
                        throw bug;
                      }))
          .hasCause(bug)
          .isInstanceOfSatisfying(
              StoreFailure.class,
              failure -> assertThat(failure.kind()).isEqualTo(StoreFailure.Kind.BUG));
    }
  }

  @Test
  void aFileThatIsNoDatabaseIsRefusedUntouched() throws IOException {
    Path other = Files.writeString(file.resolveSibling("other.db"), "shopping list\n".repeat(100));

    file = other;

    assertThatThrownBy(() -> reopen(3_000))
        .isInstanceOf(StoreFailure.class)
        .hasMessageContaining("not a database");
    assertThat(other).hasContent("shopping list\n".repeat(100));
  }
}
