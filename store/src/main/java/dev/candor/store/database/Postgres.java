package dev.candor.store.database;

import dev.candor.store.Leader;
import dev.candor.store.StoreFailure;
import dev.candor.store.sql.Schema;
import dev.candor.store.sql.Session;
import dev.candor.store.sql.Sessions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.jdbc.PreferQueryMode;

/**
 * A database that several servers share. The lease says who should write, and the epoch who may, so
 * no clock can make two writers. Renewals have their own connection and row, and wait for nothing.
 */
final class Postgres implements Database {
  /** Held, or the collector would take its level with it. */
  private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

  private static final String SCHEMA = "candor";
  private static final String WRITER = "candor writer";

  private static final String NOW = "CAST(extract(epoch FROM clock_timestamp()) * 1000 AS BIGINT)";

  /** No timeout ends a client that froze halfway through sending a statement, but this does. */
  private static final String END_OTHER_WRITERS =
      """
      SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
      WHERE datname = current_database() AND usename = current_user AND application_name = ?
        AND (SELECT holder FROM lease) = ?""";

  private static final int CONNECT_SECONDS = 5;
  private static final int LEASE_SECONDS = 3;
  private static final int STATEMENT_SECONDS = 20;
  private static final int ROWS_PER_FETCH = 5_000;

  private final String holder = UUID.randomUUID().toString();
  private final PostgresAddress address;
  private final Sessions control;
  private final Lease lease;

  Postgres(PostgresAddress address) {
    // What it would print at every try, outside our log, also comes as an exception.
    DRIVER_LOG.setLevel(Level.OFF);
    this.address = address;
    // A lease that a crash forgets was followed by no load, whose commit would have saved it.
    PGSimpleDataSource source = source("candor lease", LEASE_SECONDS, "synchronous_commit=off");
    // Each statement is then one message, which no freeze can cut in two with the row locked.
    source.setPreferQueryMode(PreferQueryMode.SIMPLE);
    this.control = new Sessions(source::getConnection, 1);
    this.lease =
        new Lease(control, NOW, holder, () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
  }

  @Override
  public Sessions.Source writer() {
    return () -> durable(connect(WRITER, "plan_cache_mode=force_generic_plan"));
  }

  /** Its commits wait for the disk, whatever the database's default. */
  static Connection durable(Connection connection) throws SQLException {
    connection
        .createStatement()
        .execute(
            """
              SELECT set_config('synchronous_commit', 'on', false)
              WHERE current_setting('synchronous_commit') = 'off'""");
    return connection;
  }

  @Override
  public Sessions.Source reader() {
    return () -> connect("candor reader", "default_transaction_isolation=repeatable\\ read");
  }

  @Override
  public Leader lead(String advertised) {
    // Only the first tables are made without the lease: later ones would change under a leader.
    if (version() == 0) {
      found(Schema.VERSION);
    }
    return lease.take(advertised);
  }

  @Override
  public Optional<Leader> leader() {
    return version() == 0 ? Optional.empty() : lease.leader();
  }

  @Override
  public void resign() {
    if (version() > 0) {
      lease.resign();
    }
  }

  @Override
  public String holder() {
    return holder;
  }

  @Override
  public void prepareToLoad() {
    int version = version();
    if (version == 0 || !lease.isHeld()) {
      throw StoreFailure.fenced();
    }
    control.use(
        session ->
            session.handle().select(END_OTHER_WRITERS, WRITER, holder).mapTo(long.class).one());
    if (version < Schema.VERSION) {
      migrate(Schema.VERSION, patient());
    }
  }

  @Override
  public void noticeRestore(Session session) {
    Restoration.applyIfLoadedFromDump(session.handle());
  }

  /** PostgreSQL's own vacuum clears deleted rows. */
  @Override
  public boolean wipeDeleted(Session session) {
    return true;
  }

  /** To a writer whose successor ended its session, the database only seems to be away. */
  @Override
  public StoreFailure explain(StoreFailure failure) {
    try {
      return failure.kind() == StoreFailure.Kind.AWAY && !lease.isHeld()
          ? StoreFailure.fenced()
          : failure;
    } catch (StoreFailure _) {
      return failure;
    }
  }

  @Override
  public void close() {
    control.close();
  }

  int version() {
    return control.use(session -> Schema.version(session.handle(), catalog(SCHEMA)));
  }

  /** Flyway's lock makes servers that start together take turns. */
  void found(int version) {
    checkEncoding(control);
    migrate(
        version,
        source("candor founder", STATEMENT_SECONDS, "idle_in_transaction_session_timeout=10s"));
  }

  static String catalog(String schema) {
    return "SELECT tablename FROM pg_tables WHERE schemaname = '" + schema + "'";
  }

  static void checkEncoding(Sessions sessions) {
    String encoding =
        sessions.use(
            session -> session.handle().select("SHOW server_encoding").mapTo(String.class).one());
    if (!encoding.equals("UTF8")) {
      throw new StoreFailure(
          StoreFailure.Kind.REFUSED, "its encoding is " + encoding + ", and Candor needs UTF8");
    }
  }

  private static void migrate(int version, DataSource source) {
    Schema.migrate(
        version,
        flyway ->
            flyway
                .dataSource(source)
                .schemas(SCHEMA)
                .placeholders(Map.of("key", "BIGINT", "name", "TEXT COLLATE \"C\"")));
  }

  /** For work that may take any time. The next leader ends it like any other writer. */
  DataSource patient() {
    PGSimpleDataSource source = source(WRITER, 0);
    source.setReWriteBatchedInserts(true);
    return source;
  }

  /** A database that is frozen accepts a connection, so logging in has a short limit of its own. */
  private Connection connect(String name, String... settings) throws SQLException {
    PGSimpleDataSource source = source(name, STATEMENT_SECONDS, settings);
    source.setSocketTimeout(CONNECT_SECONDS);
    Connection connection = source.getConnection();
    connection.setNetworkTimeout(Runnable::run, 1_000 * STATEMENT_SECONDS);
    return connection;
  }

  private PGSimpleDataSource source(String name, int seconds, String... settings) {
    return source(address, SCHEMA, name, seconds, settings);
  }

  /** Both sides give up on a statement after so many seconds, or never with 0. */
  static PGSimpleDataSource source(
      PostgresAddress address, String schema, String name, int seconds, String... settings) {
    PGSimpleDataSource source = address.source();
    source.setApplicationName(name);
    source.setCurrentSchema(schema);
    source.setConnectTimeout(CONNECT_SECONDS);
    source.setSocketTimeout(seconds);
    source.setTcpKeepAlive(true);
    source.setLogServerErrorDetail(false); // The detail would quote rows.
    source.setDefaultRowFetchSize(ROWS_PER_FETCH);
    Stream<String> always =
        Stream.of(
            "statement_timeout=" + seconds + "s",
            "idle_in_transaction_session_timeout=" + STATEMENT_SECONDS + "s",
            "tcp_keepalives_idle=30s",
            "tcp_user_timeout=" + STATEMENT_SECONDS + "s",
            "default_transaction_isolation=read\\ committed",
            // Every query is written to follow indexes, however stale a table's statistics.
            "enable_seqscan=off",
            "enable_hashjoin=off",
            "enable_mergejoin=off",
            "jit=off");
    source.setOptions(
        Stream.concat(always, Stream.of(settings))
            .map(setting -> "-c " + setting)
            .collect(Collectors.joining(" ")));
    return source;
  }
}
