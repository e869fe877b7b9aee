package dev.candor.store;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.sqlite.SQLiteConfig;
import org.sqlite.jdbc4.JDBC4Connection;
import org.sqlite.jdbc4.JDBC4PreparedStatement;

/** Compiles each statement once, which would otherwise be a quarter of a run's cost. */
final class ReusingConnection extends JDBC4Connection {
  private final Map<String, PreparedStatement> statements = new HashMap<>();

  ReusingConnection(String file) throws SQLException {
    super("jdbc:sqlite:" + file, file, settings());
  }

  private static Properties settings() {
    SQLiteConfig config = new SQLiteConfig();
    config.enforceForeignKeys(true);
    config.setGetGeneratedKeys(false);
    return config.toProperties();
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement =
          new JDBC4PreparedStatement(this, sql) {
            @Override
            public void close() {} // The connection frees it.
          };
      statements.put(sql, statement);
    }
    return statement;
  }
}
