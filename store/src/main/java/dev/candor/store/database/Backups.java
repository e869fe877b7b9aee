package dev.candor.store.database;

import dev.candor.store.StoreFailure;
import dev.candor.store.sql.Schema;
import dev.candor.store.sql.Session;
import dev.candor.store.sql.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Copies of a SQLite store. A backup is such a store in one file. Nothing here replaces what exists
 * or leaves anything half done, and every method may throw {@link StoreFailure}.
 */
public final class Backups {
  private static final long BYTES_PER_BATCH = 8L << 20;

  private Backups() {}

  /** Copies a store as it was at one moment, while a server may go on writing to it. */
  public static void copy(Path from, Path to) throws IOException {
    var _ = restore(from, to, true);
  }

  /**
   * Makes a store of a backup.
   *
   * @param latest whether nothing has happened since the backup, so that it is taken as it is
   */
  public static Optional<Restoration> restore(Path from, Path to, boolean latest)
      throws IOException {
    // A log that was left behind would be played into the copy.
    for (Path taken : List.of(to, to.resolveSibling(to.getFileName() + "-wal"))) {
      if (Files.exists(taken, LinkOption.NOFOLLOW_LINKS)) {
        throw refused(taken + " exists; move it away first");
      }
    }
    try (Sessions source = open(from);
        PartialFile draft = PartialFile.beside(to)) {

      source.use(session -> session.update("VACUUM INTO ?", draft.path().toString()));
      Optional<Restoration> restoration;
      try (Sessions copy = new Sessions(new Sqlite(draft.path()).reader(), 1)) {
        restoration = copy.inTransaction(session -> settle(session, latest));
      }
      draft.becomes(to);
      return restoration;
    }
  }

  private static Optional<Restoration> settle(Session session, boolean latest) {
    return latest ? Optional.empty() : Optional.of(Restoration.apply(session.handle()));
  }

  /** Puts all of a store into a database that holds no cluster, in one transaction. */
  public static Optional<Restoration> move(Path from, PostgresAddress to, boolean latest) {
    try (Sessions source = open(from);
        Postgres database = new Postgres(to);
        Sessions target = new Sessions(database.patient()::getConnection, 1)) {
      // The tables are made as the backup has them, and the first server migrates them.
      int version = source.use(session -> Schema.version(session.handle(), Sqlite.CATALOG));
      if (database.version() == 0) {
        database.found(version);
      }
      if (database.version() != version) {
        throw occupied();
      }
      return source.inTransaction(
          in ->
              target.inTransaction(
                  out -> {
                    transfer(in, out);
                    return settle(out, latest);
                  }));
    }
  }

  private static void transfer(Session in, Session out) throws SQLException {
    out.update("SET LOCAL idle_in_transaction_session_timeout = 0");
    out.update("LOCK TABLE lease, cluster IN EXCLUSIVE MODE");
    if (hasCluster(out)) {
      throw occupied();
    }

    for (String table : in.handle().select(Sqlite.CATALOG).mapTo(String.class).list()) {
      if (!table.matches("lease|flyway_.*|sqlite_.*")) {
        transfer(in, out, quoted(table));
      }
    }
  }

  private static void transfer(Session in, Session out, String table) throws SQLException {
    long count = 0;
    try (PreparedStatement select = in.connection().prepareStatement("SELECT * FROM " + table);
        ResultSet row = select.executeQuery()) {
      int columns = row.getMetaData().getColumnCount();
      String insert =
          "INSERT INTO %s VALUES (%s)"
              .formatted(table, String.join(", ", Collections.nCopies(columns, "?")));
      List<List<?>> batch = new ArrayList<>();
      long bytes = 0;
      while (row.next()) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int column = 1; column <= columns; column++) {
          Object value = row.getObject(column);
          bytes += value instanceof byte[] output ? output.length : 0;
          values.add(value);
        }
        batch.add(values);
        if (++count % Session.ROWS_PER_BATCH == 0 || bytes > BYTES_PER_BATCH) {
          bytes = 0;
          out.execute(insert, batch);
          batch.clear();
        }
      }
      out.execute(insert, batch);
    }
    out.update("ANALYZE " + table);
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private static Sessions open(Path file) {
    if (!Files.isRegularFile(file)) {
      throw refused("there is no file " + file);
    }
    Sessions sessions = new Sessions(new Sqlite(file).reader(), 1);
    if (!sessions.use(
        session -> Schema.version(session.handle(), Sqlite.CATALOG) > 0 && hasCluster(session))) {
      sessions.close();
      throw refused(file + " holds no store of Candor's");
    }
    return sessions;
  }

  private static boolean hasCluster(Session session) {
    return session.handle().select("SELECT count(*) FROM cluster").mapTo(int.class).one() > 0;
  }

  private static StoreFailure occupied() {
    return refused("the database already holds a cluster; use an empty one");
  }

  private static StoreFailure refused(String why) {
    return new StoreFailure(StoreFailure.Kind.REFUSED, why);
  }
}
