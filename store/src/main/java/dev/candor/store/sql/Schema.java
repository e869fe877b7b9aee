package dev.candor.store.sql;

import dev.candor.store.StoreFailure;
import java.util.List;
import java.util.function.UnaryOperator;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.jdbi.v3.core.Handle;

/** The version of the tables. Flyway is slow to start, so it runs only when they are behind. */
public final class Schema {
  /** What Flyway records for each file in {@code migrations}, in order. */
  private static final List<Integer> CHECKSUMS =
      List.of(
          1941025720,
          -2094101947,
          -812392891,
          -984672357,
          407794597,
          -1257723555,
          715768600,
          320998870,
          -1924413489,
          270589343,
          -1286527007,
          536866529,
          -398310964,
          -64383405,
          161140466);

  /** The number of the last file in {@code migrations}. */
  public static final int VERSION = CHECKSUMS.size();

  private Schema() {}

  /**
   * It only reads, and refuses tables from the future or from other migrations.
   *
   * @param catalog a query of the names of all tables
   * @return 0 if there are no tables yet
   */
  public static int version(Handle handle, String catalog) {
    return version(handle, catalog, CHECKSUMS);
  }

  /** The same for other tables than a cluster's. */
  public static int version(Handle handle, String catalog, List<Integer> checksums) {
    if (!handle.select(catalog).mapTo(String.class).list().contains("flyway_schema_history")) {
      return 0;
    }
    int version =
        handle
            .select("SELECT coalesce(max(CAST(version AS INTEGER)), 0) FROM flyway_schema_history")
            .mapTo(int.class)
            .one();
    if (version > checksums.size()) {
      throw new StoreFailure(StoreFailure.Kind.REFUSED, "a newer version of Candor wrote it");
    }
    List<Integer> recorded =
        handle
            .select(
                """
                SELECT checksum FROM flyway_schema_history
                WHERE CAST(version AS INTEGER) BETWEEN 1 AND ? ORDER BY installed_rank""",
                version)
            .mapTo(Integer.class)
            .list();
    if (!recorded.equals(checksums.subList(0, version))) {
      throw new StoreFailure(
          StoreFailure.Kind.REFUSED,
          "a build of Candor with different tables wrote it, so use that build or a new store");
    }
    return version;
  }

  public static void migrate(int version, UnaryOperator<FluentConfiguration> database) {
    try {
      database
          .apply(
              Flyway.configure(Schema.class.getClassLoader())
                  .locations("classpath:dev/candor/store/migrations"))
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
