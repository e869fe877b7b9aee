package dev.candor.store.database;

import dev.candor.store.Leader;
import dev.candor.store.StoreFailure;
import dev.candor.store.sql.Schema;
import dev.candor.store.sql.Session;
import dev.candor.store.sql.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;

/** A file. The lock on its folder keeps a second server out, so it needs no lease. */
public final class Sqlite implements Database {
  /** In the order of their making, in which each comes after those that it refers to. */
  public static final String CATALOG =
      "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid";

  private static final int BUSY_TIMEOUT_MILLIS = 5_000;
  private static final long KEPT_LOG_BYTES = 64L << 20;

  private final Path file;

  public Sqlite(Path file) {
    this.file = file;
  }

  /** Makes the file if need be. SQLite gives its log files the permissions of this one. */
  static void createPrivately(Path file) {
    try {
      if (!Files.exists(file)) {
        // The file appears with its header, so that an empty one can only be damaged.
        try (PartialFile draft = PartialFile.beside(file);
            Sessions sessions = new Sessions(new Sqlite(draft.path()).reader(), 1)) {
          sessions.use(session -> session.update("VACUUM"));
          draft.becomes(file);
        }
      } else if (Files.size(file) == 0) {
        throw new StoreFailure(
            StoreFailure.Kind.REFUSED,
            file.getFileName()
                + " is empty, and no server leaves it so; restore a backup, or delete it to begin a new cluster");
      }
    } catch (IOException failure) {
      throw new StoreFailure("its file cannot be made", failure);
    }
  }

  @Override
  public Sessions.Source writer() {
    return writing()::getConnection;
  }

  @Override
  public Sessions.Source reader() {
    return source(new SQLiteConfig())::getConnection;
  }

  @Override
  public Leader lead(String address) {
    return new Leader(true, address, Leader.TERM, System.currentTimeMillis());
  }

  @Override
  public Optional<Leader> leader() {
    return Optional.empty();
  }

  @Override
  public void resign() {}

  @Override
  public String holder() {
    return "";
  }

  @Override
  public void prepareToLoad() {
    if (version() < Schema.VERSION) {
      Schema.migrate(
          Schema.VERSION,
          flyway ->
              flyway.dataSource(writing()).placeholders(Map.of("key", "INTEGER", "name", "TEXT")));
    }
  }

  /** Through a reader, since merely opening a writer changes the file's mode of journal. */
  int version() {
    try (Sessions sessions = new Sessions(reader(), 1)) {
      return sessions.use(session -> Schema.version(session.handle(), CATALOG));
    }
  }

  /** Deleted rows are overwritten at once, but the log has their earlier versions. */
  @Override
  public boolean wipeDeleted(Session session) throws SQLException {
    // With a timeout, the checkpoint would wait for a long read, and block the next commit.
    SQLiteConnection connection = session.connection().unwrap(SQLiteConnection.class);
    connection.setBusyTimeout(0);
    try {
      return session.handle().select("PRAGMA wal_checkpoint(TRUNCATE)").mapTo(int.class).one() == 0;
    } finally {
      connection.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
    }
  }

  @Override
  public StoreFailure explain(StoreFailure failure) {
    return failure;
  }

  @Override
  public void close() {}

  private DataSource writing() {
    SQLiteConfig config = new SQLiteConfig();
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
    config.setPragma(SQLiteConfig.Pragma.JOURNAL_SIZE_LIMIT, Long.toString(KEPT_LOG_BYTES));
    config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
    config.setGetGeneratedKeys(false);
    return source(config);
  }

  private DataSource source(SQLiteConfig config) {
    config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
    config.enforceForeignKeys(true);
    SQLiteDataSource source = new SQLiteDataSource(config);
    source.setUrl("jdbc:sqlite:" + file.toUri().toASCIIString());
    return source;
  }
}
