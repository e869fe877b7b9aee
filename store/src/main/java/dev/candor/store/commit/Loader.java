package dev.candor.store.commit;

import dev.candor.model.api.ConfigView;
import dev.candor.model.api.Role;
import dev.candor.model.budget.Spending;
import dev.candor.model.config.Config;
import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.node.Node;
import dev.candor.model.people.Attestation;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.PastUse;
import dev.candor.model.state.SharedClock;
import dev.candor.model.state.TaskProgress;
import dev.candor.model.state.WaitClock;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Coded;
import dev.candor.model.window.Window;
import dev.candor.store.Inherited;
import dev.candor.store.Loaded;
import dev.candor.store.StoreFailure;
import dev.candor.store.StoredClock;
import dev.candor.store.StoredToken;
import dev.candor.store.rows.AttemptQueries;
import dev.candor.store.rows.DamagedRows;
import dev.candor.store.rows.JobRows;
import dev.candor.store.sql.Columns;
import dev.candor.store.sql.Conditions;
import dev.candor.store.sql.ParseCache;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Begins an epoch and reads the live rows. It costs the same however long the history is. */
public final class Loader {
  private record ClusterRow(
      String id,
      long epoch,
      long lastJob,
      long lastAlive,
      long promisedMillis,
      @Nullable String whereabouts,
      @Nullable StoredClock clock) {}

  private final Handle handle;
  private final ParseCache parts = new ParseCache();
  private final Set<Long> damaged = new TreeSet<>();
  private final Map<Long, Map<Integer, TaskList>> unsuccessful = new HashMap<>();

  public Loader(Handle handle) {
    this.handle = handle;
  }

  public Loaded load(String holder, long now) {
    ClusterRow cluster = cluster().orElseGet(() -> found(now));
    // The clock keeps epochs rising even when an older copy of the store is put back.
    long epoch = Math.max(cluster.epoch() + 1, now);
    if (handle.execute("UPDATE cluster SET epoch = ?" + Epoch.FENCE, epoch, cluster.epoch(), holder)
        == 0) {
      throw StoreFailure.fenced();
    }
    // Each epoch makes its own shared clocks, so these are left from the one before the last.
    handle.execute(
        "DELETE FROM shared_clocks WHERE id NOT IN (SELECT DISTINCT shared FROM wait_clocks WHERE shared IS NOT NULL)");
    return read();
  }

  /** What is live, without beginning an epoch. */
  public Loaded read() {
    ClusterRow cluster = cluster().orElseThrow();
    ConfigView config = config();
    List<LiveState.LiveAttempt> attempts = AttemptQueries.live(handle, damaged::add);
    List<TaskProgress> tasks = tasks();
    readUnsuccessful();
    List<LiveState.LiveJob> jobs = jobs(attempts);
    LiveState state =
        new LiveState(
            Config.parse(config.text()),
            cluster.lastJob(),
            cluster.lastAlive(),
            documents("SELECT node AS json FROM nodes ORDER BY name", Node.class),
            jobs,
            tasks.stream().filter(task -> !damaged.contains(task.job())).toList(),
            attempts,
            clocks(),
            pastUse(),
            windows(),
            attestations(handle),
            documents(
                "SELECT content AS json FROM spending ORDER BY queue, user_name, per",
                Spending.class));
    return new Loaded(
        cluster.id(),
        cluster.epoch(),
        state,
        config,
        tokens(handle, new Conditions()),
        identities(),
        cluster.promisedMillis(),
        new Inherited(
            documents(
                "SELECT content AS json FROM inheritances ORDER BY id", Inherited.Setting.class),
            documents(
                "SELECT content AS json FROM inherited_variables ORDER BY id",
                Inherited.Variable.class)),
        cluster.whereabouts(),
        cluster.clock(),
        List.copyOf(damaged));
  }

  private Optional<ClusterRow> cluster() {
    return handle
        .select("SELECT * FROM cluster")
        .map(
            (row, _) ->
                new ClusterRow(
                    row.getString("id"),
                    row.getLong("epoch"),
                    row.getLong("last_job"),
                    row.getLong("last_alive"),
                    row.getLong("promised_millis"),
                    row.getString("whereabouts"),
                    Columns.readIfSet(row, "clock", StoredClock.class)))
        .findOne();
  }

  private ClusterRow found(long now) {
    String id = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
    handle.execute(
        "INSERT INTO cluster (id, epoch, last_job, last_alive) VALUES (?, 0, 0, ?)", id, now);
    handle.execute(Statement.ADD_CONFIG.sql(), 0, now, "candor", Columns.json(Config.DEFAULT_TEXT));
    return new ClusterRow(id, 0, 0, now, 0, null, null);
  }

  private ConfigView config() {
    return handle
        .select("SELECT * FROM configs ORDER BY version DESC LIMIT 1")
        .map((row, _) -> config(row))
        .one();
  }

  public static ConfigView config(ResultSet row) throws SQLException {
    return new ConfigView(
        row.getLong("version"),
        Instant.ofEpochMilli(row.getLong("applied_at")),
        row.getString("applied_by"),
        Columns.read(row, "content", String.class));
  }

  private List<TaskProgress> tasks() {
    return handle
        .select("SELECT * FROM live_tasks ORDER BY job, task")
        .map((row, _) -> task(row))
        .stream()
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<TaskProgress> task(ResultSet row) throws SQLException {
    long job = row.getLong("job");
    int number = row.getInt("task");
    Optional<TaskProgress> task =
        Columns.readIfSound(row, "progress", TaskProgress.class)
            .filter(read -> read.job() == job && read.task() == number);
    if (task.isEmpty()) {
      damaged.add(job);
    }
    return task;
  }

  private record Block(long job, int number, Optional<TaskList> positions) {}

  private void readUnsuccessful() {
    handle
        .select("SELECT * FROM live_unsuccessful")
        .map(
            (row, _) ->
                new Block(
                    row.getLong("job"),
                    row.getInt("block"),
                    Columns.readIfSound(row, "positions", TaskList.class)))
        .forEach(
            block ->
                block
                    .positions()
                    .ifPresentOrElse(
                        positions ->
                            unsuccessful
                                .computeIfAbsent(block.job(), _ -> new TreeMap<>())
                                .put(block.number(), positions),
                        () -> damaged.add(block.job())));
  }

  private LiveState.LiveJob job(JobRows rows, ResultSet row, List<LiveState.LiveAttempt> attempts)
      throws SQLException {
    try {
      if (!damaged.contains(row.getLong("id"))) {
        return new LiveState.LiveJob(
            rows.intact(row),
            rows.progress(row, unsuccessful.getOrDefault(row.getLong("id"), Map.of())));
      }
    } catch (RuntimeException _) {
      // The job's own row is unreadable, so it counts as damaged too.
    }
    damaged.add(row.getLong("id"));
    return DamagedRows.live(row, attempts);
  }

  private List<LiveState.LiveJob> jobs(List<LiveState.LiveAttempt> attempts) {
    JobRows rows = new JobRows(parts);
    // To SQLite, a CROSS JOIN means that it may not walk all of the history instead.
    return handle
        .select(
            "SELECT live_jobs.*, %s FROM live_jobs CROSS JOIN jobs WHERE id = job ORDER BY job"
                .formatted(JobRows.COLUMNS))
        .map((row, _) -> job(rows, row, attempts))
        .list();
  }

  /** None of them follows a shared clock any more. */
  private List<WaitClock> clocks() {
    return handle
        .select(
            """
    SELECT own.*, content FROM wait_clocks AS own
    LEFT JOIN shared_clocks ON shared = shared_clocks.id ORDER BY own.id""")
        .map(
            (row, _) -> {
              String then = row.getString("shared_then");
              return then == null
                  ? clock(row)
                  : parts
                      .read(row.getString("content"), SharedClock.class)
                      .carry(clock(row), parts.read(then, SharedClock.class));
            })
        .list();
  }

  private WaitClock clock(ResultSet row) throws SQLException {
    return new WaitClock(
        row.getLong("id"),
        parts.name(row.getString("queue")),
        parts.name(row.getString("user_name")),
        parts.get(
            row.getString("reason"),
            WaitReason.class,
            code -> Coded.find(WaitReason.class, code).orElseThrow()),
        row.getInt("jobs"),
        parts.read(row.getString("totals"), WaitTotals.class),
        row.getLong("counted_to"),
        row.getLong("since"));
  }

  private List<Window> windows() {
    return documents(
        """
        SELECT content AS json FROM node_windows
        WHERE ends_at > (SELECT last_alive FROM cluster) OR id = (SELECT max(id) FROM node_windows)
        ORDER BY id""",
        Window.class);
  }

  public static List<Attestation> attestations(Handle handle) {
    return handle
        .select("SELECT content FROM attestations ORDER BY user_name, source")
        .map((row, _) -> Columns.read(row, "content", Attestation.class))
        .list();
  }

  private List<PastUse> pastUse() {
    return handle
        .select("SELECT * FROM past_use ORDER BY queue, user_name")
        .map((row, _) -> pastUse(row))
        .list();
  }

  public static PastUse pastUse(ResultSet row) throws SQLException {
    return new PastUse(
        row.getString("queue"),
        row.getString("user_name"),
        row.getDouble("share"),
        row.getLong("counted_to"));
  }

  public static List<StoredToken> tokens(Handle handle, Conditions which) {
    return which
        .selectAll(handle, "SELECT * FROM tokens", "ORDER BY created_at, id")
        .map((row, _) -> token(row))
        .list();
  }

  /** A federation's table has the same columns. */
  public static StoredToken token(ResultSet row) throws SQLException {
    return new StoredToken(
        row.getString("id"),
        row.getString("hash"),
        row.getString("user_name"),
        Columns.code(row, "role", Role.class),
        row.getLong("created_at"),
        Columns.longIfSet(row, "expires_at"),
        row.getString("parent"),
        Columns.readIfSet(row, "origin", StoredToken.Origin.class));
  }

  private Map<String, String> identities() {
    return handle
        .select("SELECT * FROM node_identities")
        .map((row, _) -> Map.entry(row.getString("name"), row.getString("hash")))
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private <T> List<T> documents(String sql, Class<T> type) {
    return handle.select(sql).map((row, _) -> Columns.read(row, "json", type)).list();
  }
}
