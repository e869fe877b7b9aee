package dev.candor.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL of one's own, on a free loopback port and in a temporary folder. Its databases
 * belong to an ordinary role with a password, as in production. It ends with the JVM at the latest.
 */
public final class PrivatePostgres implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String ADMIN = "admin";
  private static final String USER = "candor";

  private static @Nullable PrivatePostgres shared;

  private final String password = UUID.randomUUID().toString();
  private final boolean durable;
  private final Path folder;
  private final Path log;
  private final int port;
  private @Nullable Process server;
  private int databases;

  private PrivatePostgres(boolean durable) throws IOException {
    this.durable = durable;
    this.folder = Programs.handOver(Files.createTempDirectory("candor-postgres"));
    this.log = folder.resolve("log");
    this.port = Machine.freePorts(1).getFirst();
  }

  /** Skips the calling test where PostgreSQL is missing, or fails it when {@code CI=true}. */
  public static void assumeInstalled() {
    Programs.assumeInstalled();
  }

  /** One that never waits for the disk. It loses nothing to {@link #kill} even so. */
  public static PrivatePostgres start() {
    return create(false);
  }

  /** One that waits for the disk, for measurements. */
  public static PrivatePostgres startDurable() {
    return create(true);
  }

  /** One for all the tests of this JVM that leave it running. */
  public static synchronized PrivatePostgres shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  private static PrivatePostgres create(boolean durable) {
    assumeInstalled();
    try {
      PrivatePostgres postgres = new PrivatePostgres(durable);
      Runtime.getRuntime().addShutdownHook(new Thread(postgres::close));
      postgres.initialize();
      return postgres;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void initialize() throws IOException {
    Path secret = Programs.handOver(Files.writeString(folder.resolve("password"), password));
    Process initdb =
        Programs.start(
            log,
            "initdb",
            "--pgdata=" + folder.resolve("data"),
            "--username=" + ADMIN,
            "--pwfile=" + secret,
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale=C",
            "--no-sync");
    if (initdb.onExit().join().exitValue() != 0) {
      throw new IOException("initdb failed: " + Files.readString(log));
    }
    restart();
    administer("CREATE ROLE %s LOGIN PASSWORD '%s'".formatted(USER, password));
  }

  public int port() {
    return port;
  }

  /** What a server needs in its environment to log in. */
  public Map<String, String> environment() {
    return Map.of("PGPASSWORD", password);
  }

  /** Makes an empty database, and returns its URL. */
  public synchronized String newDatabase() {
    databases++;
    administer("CREATE DATABASE db%d OWNER %s".formatted(databases, USER));
    return "postgresql://%s@127.0.0.1:%d/db%d".formatted(USER, port, databases);
  }

  /** As the database's owner, who finds Candor's tables under their plain names. */
  public Connection connect(String url) throws SQLException {
    return connect(USER, URI.create(url).getPath());
  }

  private Connection connect(String user, String path) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + path + "?sslmode=disable", user, password);
  }

  /** Runs a statement as the superuser. */
  public void administer(String sql) {
    try (Connection connection = connect(ADMIN, "/postgres")) {
      connection.createStatement().execute(sql);
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  /** From now on Candor's role needs TLS, with a certificate that this one has signed. */
  public void requireTls(Path certificate, Path key) throws IOException {
    Path data = folder.resolve("data");
    Programs.handOver(Files.copy(certificate, data.resolve("server.crt")));
    Programs.handOver(Files.copy(key, data.resolve("server.key")));
    Files.writeString(
        data.resolve("pg_hba.conf"),
        "hostssl all %s all cert\nhost all %s all scram-sha-256\n".formatted(USER, ADMIN));
    administer("ALTER SYSTEM SET ssl = on");
    administer("ALTER SYSTEM SET ssl_ca_file = 'server.crt'");
    restart();
  }

  /** Loads into an empty database what pg_dump makes of another. */
  public void restoreDump(String from, String to) throws IOException {
    String dump = "--file=" + folder.resolve("dump");
    runClient("pg_dump", "--schema=candor", dump, from);
    runClient("psql", "--set=ON_ERROR_STOP=1", dump, to);
  }

  private void runClient(String program, String one, String other, String url) throws IOException {
    if (Programs.start(log, program, one, other, url + "?password=" + password)
            .onExit()
            .join()
            .exitValue()
        != 0) {
      throw new IOException(program + " failed: " + Files.readString(log));
    }
  }

  /** An orderly stop, which ends every session. */
  public synchronized void stop() {
    if (server != null) {
      try {
        String data = "--pgdata=" + folder.resolve("data");
        Programs.start(log, "pg_ctl", "stop", data, "--mode=fast", "--no-wait").onExit().join();
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
      server.onExit().join();
      server = null;
    }
  }

  /** SIGKILL for the server and all its processes. */
  public synchronized void kill() {
    if (server != null) {
      List<ProcessHandle> children = server.descendants().toList();
      server.destroyForcibly();
      children.forEach(ProcessHandle::destroyForcibly);
      server.onExit().join();
      server = null;
    }
  }

  /** Stops it if it runs, and returns once it answers again, on the same port. */
  public synchronized void restart() {
    stop();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try {
      do {
        // It gives up while a process of a killed server lingers.
        if (server == null || !server.isAlive()) {
          server = launch();
        }
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        if (answers()) {
          return;
        }
      } while (System.nanoTime() - deadline < 0);
      throw new IOException("PostgreSQL did not start: " + Files.readString(log));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private Process launch() throws IOException {
    return Programs.start(
        log,
        "postgres",
        "-D" + folder.resolve("data"),
        "--port=" + port,
        "--listen_addresses=127.0.0.1",
        "--unix_socket_directories=",
        "--dynamic_shared_memory_type=mmap", // In the folder, so that a kill leaves none behind.
        "--fsync=" + durable);
  }

  private boolean answers() {
    try (Connection _ = connect(ADMIN, "/postgres")) {
      return true;
    } catch (SQLException _) {
      return false;
    }
  }

  @Override
  public synchronized void close() {
    stop();
    Machine.delete(folder);
  }
}
