package dev.candor.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Tables other than a cluster's, in a schema of their own, which any number of processes may write.
 * The first call makes or migrates them. Every method may throw {@link StoreFailure}.
 */
public final class PostgresTables implements AutoCloseable {
  private static final int STATEMENT_SECONDS = 5;
  private static final int MIGRATION_SECONDS = 600;

  private final PostgresAddress address;
  private final String schema;
  private final String migrations;
  private final List<Integer> checksums;
  private final Links links;
  private volatile boolean current;

  /**
   * Connects only when it is first used.
   *
   * @param migrations a folder on the class path
   * @param checksums what Flyway records for each file in it, in order
   */
  public PostgresTables(
      PostgresAddress address,
      String schema,
      String migrations,
      List<Integer> checksums,
      int connections) {
    this.address = address;
    this.schema = schema;
    this.migrations = migrations;
    this.checksums = checksums;
    this.links = new Links(this::connect, connections);
  }

  /** Each statement commits by itself. */
  public <T> T use(Function<Handle, T> work) {
    prepare();
    return links.use(link -> work.apply(link.handle()));
  }

  /** All of the work is committed, or none. */
  public <T> T inTransaction(Function<Handle, T> work) {
    prepare();
    return links.inTransaction(link -> work.apply(link.handle()));
  }

  private Connection connect() throws SQLException {
    return Postgres.durable(source(STATEMENT_SECONDS).getConnection());
  }

  private PGSimpleDataSource source(int seconds) {
    return Postgres.source(address, schema, schema, seconds);
  }

  /** Flyway's lock makes those who start together take turns. */
  private void prepare() {
    if (current) {
      return;
    }
    int version =
        links.use(link -> Schema.version(link.handle(), Postgres.catalog(schema), checksums));
    if (version < checksums.size()) {
      Postgres.checkEncoding(links);
      Schema.migrate(
          checksums.size(),
          flyway ->
              flyway
                  .dataSource(source(MIGRATION_SECONDS))
                  .schemas(schema)
                  .locations("classpath:" + migrations));
    }
    current = true;
  }

  @Override
  public void close() {
    links.close();
  }
}
