package dev.candor.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.exception.FlywayValidateException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** Opens stores. */
public final class Stores {
  private static final int READERS = 4;
  private static final int BUSY_TIMEOUT_MILLIS = 5_000;
  private static final long KEPT_LOG_BYTES = 64L << 20;

  private Stores() {}

  /** Opens a SQLite file, which is made if need be. */
  public static Store sqlite(Path file, MeterRegistry registry) {
    createPrivately(file);
    DataSource writer = source(file, false);

    Store store =
        new SqlStore(
            () -> migrate(writer),
            pool("store-writer", writer, 1),
            pool("store-reader", source(file, true), READERS));
    return Measured.wrap(Store.class, store, "cluster", registry);
  }

  /** SQLite gives its log files the permissions of this one. */
  private static void createPrivately(Path file) {
    try {
      if (!Files.exists(file)) {
        Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      }
    } catch (IOException failure) {
      throw new StoreFailure("its file cannot be made", failure);
    }
  }

  private static DataSource source(Path file, boolean reader) {
    SQLiteConfig config = new SQLiteConfig();
    config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
    if (!reader) {
      config.setJournalMode(SQLiteConfig.JournalMode.WAL);
      config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
      config.setTransactionMode(SQLiteConfig.TransactionMode.IMMEDIATE);
      config.setPragma(SQLiteConfig.Pragma.JOURNAL_SIZE_LIMIT, Long.toString(KEPT_LOG_BYTES));
      config.enforceForeignKeys(true);
      config.setGetGeneratedKeys(false);
    }
    SQLiteDataSource source = new SQLiteDataSource(config);
    source.setUrl("jdbc:sqlite:" + file.toUri().toASCIIString());
    return source;
  }

  private static void migrate(DataSource source) {
    try {
      Flyway.configure(Stores.class.getClassLoader())
          .dataSource(source)
          .locations("classpath:dev/candor/store/migrations")
          .failOnMissingLocations(true)
          .placeholders(Map.of("key", "INTEGER", "path", "TEXT"))
          // By default Flyway would carry on with a schema from the future.
          .ignoreMigrationPatterns(new String[0])
          .load()
          .migrate();
    } catch (FlywayValidateException failure) {
      throw new StoreFailure("a newer version of Candor wrote it", failure);
    } catch (FlywayException failure) {
      throw StoreFailure.of(failure);
    }
  }

  private static HikariDataSource pool(String name, DataSource source, int size) {
    HikariConfig config = new HikariConfig();
    config.setPoolName(name);
    config.setDataSource(source);
    config.setMaximumPoolSize(size);
    config.setMinimumIdle(0);
    config.setInitializationFailTimeout(-1);
    return new HikariDataSource(config);
  }
}
