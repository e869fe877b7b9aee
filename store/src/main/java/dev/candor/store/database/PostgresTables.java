package dev.candor.store.database;

import dev.candor.store.StoreFailure;
import dev.candor.store.sql.Schema;
import dev.candor.store.sql.Sessions;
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
  private final Sessions sessions;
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
    this.sessions = new Sessions(this::connect, connections);
  }

  /** Each statement commits by itself. */
  public <T> T use(Function<Handle, T> work) {
    prepare();
    return sessions.use(session -> work.apply(session.handle()));
  }

  /** All of the work is committed, or none. */
  public <T> T inTransaction(Function<Handle, T> work) {
    prepare();
    return sessions.inTransaction(session -> work.apply(session.handle()));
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
        sessions.use(
            session -> Schema.version(session.handle(), Postgres.catalog(schema), checksums));
    if (version < checksums.size()) {
      Postgres.checkEncoding(sessions);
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
    sessions.close();
  }
}
