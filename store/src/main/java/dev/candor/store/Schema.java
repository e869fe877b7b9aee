package dev.candor.store;

import java.util.function.UnaryOperator;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.jdbi.v3.core.Handle;

/** The version of the tables. Flyway is slow to start, so it runs only when they are behind. */
final class Schema {
  /** The number of the last file in {@code migrations}. */
  static final int VERSION = 1;

  private Schema() {}

  /**
   * It only reads, and refuses tables from the future.
   *
   * @param catalog a query of the names of all tables
   * @return 0 if there are no tables yet
   */
  static int version(Handle handle, String catalog) {
    if (!handle.select(catalog).mapTo(String.class).list().contains("flyway_schema_history")) {
      return 0;
    }
    int version =
        handle
            .select("SELECT coalesce(max(CAST(version AS INTEGER)), 0) FROM flyway_schema_history")
            .mapTo(int.class)
            .one();
    if (version > VERSION) {
      throw new StoreFailure(StoreFailure.Kind.REFUSED, "a newer version of Candor wrote it");
    }
    return version;
  }

  static void migrate(int version, UnaryOperator<FluentConfiguration> database) {
    try {
      database
          .apply(Flyway.configure(Schema.class.getClassLoader()))
          .locations("classpath:dev/candor/store/migrations")
          .failOnMissingLocations(true)
          .target(Integer.toString(version))
          // By default Flyway would carry on with a schema from the future.
          .ignoreMigrationPatterns(new String[0])
          .load()
          .migrate();
    } catch (FlywayException failure) {
      throw StoreFailure.of(failure);
    }
  }
}
