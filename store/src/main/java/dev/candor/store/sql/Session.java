package dev.candor.store.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.ColonPrefixSqlParser;
import org.jdbi.v3.core.statement.SqlParser;
import org.jspecify.annotations.Nullable;

/** One open connection, for one thread at a time. */
public final class Session implements AutoCloseable {
  private static final long TRUSTED_NANOS = Duration.ofSeconds(1).toNanos();
  private static final int CHECK_SECONDS = 2;

  /** The drivers keep a copy of every row of a batch. */
  public static final int ROWS_PER_BATCH = 10_000;

  /** Shared for its cache, which a new connection would otherwise fill again. */
  private static final SqlParser PARSER = new ColonPrefixSqlParser();

  private final Connection connection;
  private final Handle handle;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();
  private long usedAt = System.nanoTime();

  public Session(Connection connection) {
    this.connection = connection;
    this.handle = Jdbi.open(connection).setSqlParser(PARSER);
  }

  public Handle handle() {
    return handle;
  }

  public Connection connection() {
    return connection;
  }

  /** Runs a statement that is prepared only once, and returns how many rows it changed. */
  public int update(String sql, @Nullable Object... values) throws SQLException {
    PreparedStatement statement = prepare(sql);
    bind(statement, Arrays.asList(values));
    return statement.executeUpdate();
  }

  /** Runs a statement for each row, in one exchange with the database. */
  public void execute(String sql, Collection<? extends List<?>> rows) throws SQLException {
    PreparedStatement statement = prepare(sql);
    int left = rows.size();
    for (List<?> row : rows) {
      bind(statement, row);
      statement.addBatch();
      if (--left % ROWS_PER_BATCH == 0) {
        statement.executeBatch();
      }
    }
  }

  void markUsed() {
    usedAt = System.nanoTime();
  }

  /** One that lay idle may have missed a restart of the database. */
  boolean works() throws SQLException {
    return System.nanoTime() - usedAt < TRUSTED_NANOS || connection.isValid(CHECK_SECONDS);
  }

  /** This rolls back whatever is open. */
  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException _) {
      // The connection is of no more use either way.
    }
  }

  private PreparedStatement prepare(String sql) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    return statement;
  }

  private static void bind(PreparedStatement statement, List<?> row) throws SQLException {
    for (int i = 0; i < row.size(); i++) {
      statement.setObject(i + 1, Columns.parameter(row.get(i)));
    }
  }
}
