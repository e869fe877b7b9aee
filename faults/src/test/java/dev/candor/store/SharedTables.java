package dev.candor.store;

import dev.candor.store.commit.Epoch;
import dev.candor.store.commit.Loader;
import dev.candor.store.database.Database;
import dev.candor.store.database.Lease;
import dev.candor.store.database.SqlStore;
import dev.candor.store.database.Sqlite;
import dev.candor.store.sql.Session;
import dev.candor.store.sql.Sessions;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jdbi.v3.core.Handle;
import org.sqlite.Function;
import org.sqlite.SQLiteConnection;

/** Lets several real stores take turns on one copy of the tables, in memory, on one thread. */
public final class SharedTables implements AutoCloseable {
  private final SQLiteConnection connection;
  private final boolean checksEpoch;
  private final Handle handle;
  private final Store reader;

  /** One server's way to the database. Each method may throw {@link StoreFailure}. */
  public interface Client {
    String holder();

    long steadyMillis();

    /** Comes before any other use of the connection. */
    void reach();

    /** Ends a transaction. Unless it commits, the store rolls it back. */
    void finish(Runnable commit);
  }

  /** Migrates and founds a store in this file, and returns its image. */
  public static byte[] found(Path file) throws SQLException {
    try (Store store = new SqlStore(new Sqlite(file))) {
      store.load(0);
    }
    try (SQLiteConnection source = open(file.toString());
        var statement = source.createStatement()) {
      statement.execute("PRAGMA journal_mode = DELETE"); // An image cannot have a log beside it.
      return source.serialize("main");
    }
  }

  /** The clock is the one by which leases run. */
  public SharedTables(byte[] image, LongSupplier clock, boolean checksEpoch) {
    this.checksEpoch = checksEpoch;
    connection = open(":memory:");
    run(() -> connection.deserialize("main", image));
    Function now =
        new Function() {
          @Override
          protected void xFunc() throws SQLException {
            result(clock.getAsLong());
          }
        };
    run(() -> Function.create(connection, "virtual_now", now));
    handle = new Session(connection).handle();
    reader = new SqlStore(new Way(null));
  }

  private static SQLiteConnection open(String file) {
    try {
      return new ReusingConnection(file);
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  public Store storeOf(Client client) {
    return new SqlStore(new Way(client));
  }

  public Store reader() {
    return reader;
  }

  public long epoch() {
    return handle.select("SELECT epoch FROM cluster").mapTo(long.class).one();
  }

  public Loaded peek() {
    return new Loader(handle).read();
  }

  @Override
  public void close() {
    run(connection::close);
  }

  private void rollBack() throws SQLException {
    if (!connection.getAutoCommit()) {
      connection.rollback();
      connection.setAutoCommit(true);
    }
  }

  private interface Sql {
    void run() throws SQLException;
  }

  private static void run(Sql sql) {
    try {
      sql.run();
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  /** With no client, it is only good for reading. */
  private final class Way implements Database {
    private final Client client;
    private final Lease lease;

    Way(Client client) {
      this.client = client;
      this.lease =
          client == null
              ? null
              : new Lease(
                  new Sessions(writer(), 1),
                  "virtual_now()",
                  client.holder(),
                  client::steadyMillis);
    }

    @Override
    public Sessions.Source writer() {
      return () ->
          (Connection)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {Connection.class},
                  (_, method, arguments) -> call(method, arguments));
    }

    private Object call(Method method, Object[] arguments) throws Throwable {
      String name = method.getName();
      if (name.equals("close")) {
        rollBack();
        return null;
      }
      if (name.equals("isValid")) {
        return true; // The store asks this by the real clock, so the answer must not matter.
      }
      if (client != null && name.equals("setAutoCommit")) {
        client.reach();
        if (arguments[0].equals(true)) {
          client.finish(() -> run(() -> connection.setAutoCommit(true)));
          return null;
        }
      }
      if (!checksEpoch && name.equals("prepareStatement") && arguments[0] instanceof String sql) {
        arguments[0] =
            sql.contains("last_alive") && sql.endsWith(Epoch.FENCE) ? sql + " OR true" : sql;
      }
      try {
        return method.invoke(connection, arguments);
      } catch (InvocationTargetException wrapper) {
        throw wrapper.getCause();
      }
    }

    @Override
    public Sessions.Source reader() {
      return writer();
    }

    @Override
    public Leader lead(String address) {
      client.reach();
      return lease.take(address);
    }

    @Override
    public Optional<Leader> leader() {
      client.reach();
      return lease.leader();
    }

    @Override
    public void resign() {
      client.reach();
      lease.resign();
    }

    @Override
    public String holder() {
      return client.holder();
    }

    @Override
    public void prepareToLoad() {}

    @Override
    public boolean wipeDeleted(Session link) {
      return true;
    }

    @Override
    public StoreFailure explain(StoreFailure failure) {
      return failure;
    }

    @Override
    public void close() {}
  }
}
