package dev.candor.store.database;

import dev.candor.store.Store;
import dev.candor.store.sql.TimedCalls;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;

/** Opens stores. Nothing is read or written until their first call. */
public final class Stores {
  private Stores() {}

  /** Where a server keeps its SQLite store. */
  public static Path fileIn(Path dataFolder) {
    return dataFolder.resolve("candor.db");
  }

  /** Opens a SQLite file, which is made if need be. */
  public static Store sqlite(Path file, MeterRegistry registry) {
    Sqlite.createPrivately(file);
    return open(new Sqlite(file), registry);
  }

  /** Opens a database that other servers may share. The tables are in the schema {@code candor}. */
  public static Store postgres(PostgresAddress address, MeterRegistry registry) {
    return open(new Postgres(address), registry);
  }

  private static Store open(Database database, MeterRegistry registry) {
    return TimedCalls.wrap(Store.class, new SqlStore(database), "cluster", registry);
  }
}
