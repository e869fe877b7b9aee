package dev.candor.store.rows;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.UseSample;
import dev.candor.model.attempt.Verdict;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.pod.PodId;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.LiveState;
import dev.candor.model.step.StepView;
import dev.candor.model.task.TaskList;
import dev.candor.store.LatestAttempt;
import dev.candor.store.StoredAttempt;
import dev.candor.store.sql.Columns;
import dev.candor.store.sql.Conditions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads attempts, and the steps in them. */
public final class AttemptQueries {
  private static final String SELECT =
      "SELECT * FROM attempts LEFT JOIN receipts ON attempt = sequence";

  private AttemptQueries() {}

  public static List<LiveState.LiveAttempt> live(Handle handle, LongConsumer damagedJobs) {
    return handle
        .select("SELECT * FROM attempts WHERE ended_at IS NULL ORDER BY sequence")
        .map(
            (row, _) -> {
              Stop stop = Columns.readIfSound(row, "stop", Stop.class).orElse(null);
              if ((stop == null && row.getString("stop") != null)
                  || Columns.readIfSound(row, "resources", Resources.class).isEmpty()
                  || Columns.readIfSound(row, "devices", Integer[].class).isEmpty()) {
                damagedJobs.accept(row.getLong("job"));
              }
              return new LiveState.LiveAttempt(attempt(row), stop);
            })
        .list();
  }

  public static List<StoredAttempt> list(
      Handle handle, long job, @Nullable Integer task, long after, int limit) {
    // A task's attempts start in the order of their numbers, which have an index of their own.
    return new Conditions()
        .and(task == null ? "job + 0 = ?" : "job = ?", job)
        .andIfSet("task = ?", task)
        .and("sequence + 0 > ?", after)
        .select(handle, SELECT, task == null ? "ORDER BY sequence + 0" : "ORDER BY number", limit)
        .map((row, _) -> stored(row))
        .list();
  }

  public static List<StoredAttempt> ofJobs(
      Handle handle, Collection<Long> jobs, boolean running, long after, int limit) {
    Conditions where = new Conditions().andIn("job + 0", jobs).and("sequence + 0 > ?", after);
    return (running ? where.and("ended_at IS NULL") : where)
        .select(handle, SELECT, "ORDER BY sequence + 0", limit)
        .map((row, _) -> stored(row))
        .list();
  }

  /** The newest first. The sums pick the index. */
  public static List<StoredAttempt> onNode(Handle handle, String node, boolean failed, int limit) {
    Conditions where = new Conditions().and("node = ?", node);
    return (failed ? where.and("blame IS NOT NULL") : where)
        .select(
            handle,
            SELECT,
            failed ? "ORDER BY sequence + 2 DESC" : "ORDER BY sequence + 1 DESC",
            limit)
        .map((row, _) -> stored(row))
        .list();
  }

  public static Optional<StoredAttempt> find(
      Handle handle, long job, int task, @Nullable Integer number) {
    return new Conditions()
        .and("job = ? AND task = ?", job, task)
        .andIfSet("number = ?", number)
        .select(handle, SELECT, "ORDER BY number DESC", 1)
        .map((row, _) -> stored(row))
        .findOne();
  }

  public static TaskList succeededTasks(Handle handle, long job) {
    BitSet tasks = new BitSet();
    handle
        .select("SELECT task FROM attempts WHERE job = ? AND termination || '' = 'succeeded'", job)
        .mapTo(int.class)
        .forEach(tasks::set);
    return TaskList.of(tasks.stream());
  }

  public static void latest(Handle handle, long job, Consumer<LatestAttempt> reader) {
    handle
        .select(
            """
            SELECT task, number, node, stop, stopped_at, ended_at, termination,
              CASE WHEN termination <> 'succeeded' THEN outcome END AS outcome
            FROM attempts AS own WHERE job = ? AND NOT EXISTS (
              SELECT 1 FROM attempts WHERE job = own.job AND task = own.task AND number > own.number)
            ORDER BY task""",
            job)
        .setFetchSize(10_000)
        .map(
            (row, _) ->
                new LatestAttempt(
                    row.getInt("task"),
                    row.getInt("number"),
                    row.getString("node"),
                    stop(row),
                    end(row)))
        .forEach(reader);
  }

  private static LatestAttempt.@Nullable Order stop(ResultSet row) throws SQLException {
    Stop stop =
        row.getString("termination") == null
            ? Columns.readIfSound(row, "stop", Stop.class).orElse(null)
            : null;
    return stop == null
        ? null
        : new LatestAttempt.Order(row.getLong("stopped_at"), stop.termination());
  }

  private static LatestAttempt.@Nullable End end(ResultSet row) throws SQLException {
    if (row.getString("termination") == null) {
      return null;
    }
    Termination termination = Columns.code(row, "termination", Termination.class);
    Outcome failure = termination.isFailure() ? outcome(row) : null;
    return new LatestAttempt.End(
        row.getLong("ended_at"),
        termination,
        failure == null ? null : failure.exitCode(),
        failure == null ? null : failure.signal());
  }

  public static SortedMap<Long, List<UseSample>> useSamples(Handle handle, AttemptId id) {
    SortedMap<Long, List<UseSample>> parts = new TreeMap<>();
    new Conditions()
        .and(
            "job = ? AND task = ? AND number = ? AND epoch = ?",
            id.job(),
            id.task(),
            id.number(),
            id.epoch())
        .selectAll(handle, "SELECT * FROM use_samples", "")
        .map(
            (row, _) ->
                Map.entry(
                    row.getLong("first_age"),
                    Columns.readIfSound(row, "content", UseSample[].class)))
        .forEach(
            part ->
                part.getValue().ifPresent(samples -> parts.put(part.getKey(), List.of(samples))));
    return parts;
  }

  /** By sequence number. */
  public static List<Map.Entry<Long, StepView>> steps(
      Handle handle, long job, long after, int limit) {
    return handle
        .select(
            "SELECT * FROM steps WHERE job = ? AND sequence > ? ORDER BY sequence LIMIT ?",
            job,
            after,
            limit)
        .map(
            (row, _) ->
                Map.entry(row.getLong("sequence"), Columns.read(row, "content", StepView.class)))
        .list();
  }

  private static StoredAttempt stored(ResultSet row) throws SQLException {
    return new StoredAttempt(
        row.getLong("sequence"),
        attempt(row),
        Columns.readIfSound(row, "workdir", String.class).orElse(null),
        Columns.readIfSound(row, "pod", PodId.class).orElse(null),
        Columns.longIfSet(row, "ended_at"),
        outcome(row),
        row.getString("rule") == null ? null : receipt(row),
        row.getInt("silent") == 1,
        verdict(row));
  }

  public static @Nullable Verdict verdict(ResultSet row) throws SQLException {
    return Columns.readIfSound(row, "verdict", Verdict.class).orElse(null);
  }

  public static Attempt attempt(ResultSet row) throws SQLException {
    return new Attempt(
        new AttemptId(
            row.getLong("job"), row.getInt("task"), row.getInt("number"), row.getLong("epoch")),
        row.getString("node"),
        Columns.readIfSound(row, "resources", Resources.class).orElse(Resources.NONE),
        Columns.readIfSound(row, "devices", Integer[].class).map(List::of).orElse(List.of()),
        row.getLong("started_at"));
  }

  public static @Nullable Outcome outcome(ResultSet row) throws SQLException {
    if (row.getString("outcome") == null) {
      return null;
    }
    Termination termination = Columns.code(row, "termination", Termination.class);
    return Columns.readIfSound(row, "outcome", Outcome.class)
        .orElseGet(() -> Outcome.of(termination, "the stored record of its end is damaged"));
  }

  private static Receipt receipt(ResultSet row) throws SQLException {
    return new Receipt(
        new Beneficiary(
            row.getLong("for_job"),
            row.getString("for_user"),
            row.getString("for_queue"),
            Columns.code(row, "rule", PreemptionRule.class)),
        row.getLong("ran_millis"),
        Columns.read(row, "lost", ResourceSeconds.class));
  }
}
