package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.testkit.PrivatePostgres;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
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

  private Store moveToPostgres() {
    PostgresAddress target = address(PrivatePostgres.shared().newDatabase());
    Backups.move(file, target, true);
    return Stores.postgres(target, registry);
  }
}
