package dev.candor.store.queries;

import dev.candor.model.api.ConfigView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Verdict;
import dev.candor.model.budget.Spending;
import dev.candor.model.history.History;
import dev.candor.model.history.JobAction;
import dev.candor.model.history.NodeChange;
import dev.candor.model.history.PastAttempt;
import dev.candor.model.history.PastJob;
import dev.candor.model.history.PastShare;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.node.Node;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.PastUse;
import dev.candor.model.waste.RightSize;
import dev.candor.model.window.Window;
import dev.candor.model.window.WindowView;
import dev.candor.store.commit.Loader;
import dev.candor.store.rows.AttemptQueries;
import dev.candor.store.rows.DamagedRows;
import dev.candor.store.rows.JobRows;
import dev.candor.store.sql.Columns;
import dev.candor.store.sql.ParseCache;
import dev.candor.store.totals.Pruning;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;

/** Reads the inputs of a period. */
public final class HistoryQueries {
  private static final String JOBS =
      "SELECT id FROM jobs WHERE (ended_at >= ? OR ended_at IS NULL) AND submitted_at < ?";

  private final Handle handle;
  private final long since;
  private final long until;
  private final Function<Attempt, Resources> live;

  public HistoryQueries(Handle handle, long since, long until, Function<Attempt, Resources> live) {
    this.live = live;
    this.handle = handle;
    long horizon = Pruning.horizon(handle);
    this.since = horizon > 0 ? Math.max(since, horizon) : since;
    this.until = Math.max(this.since, until);
  }

  public Optional<History> history(int limit) {
    long size =
        count(JOBS, limit)
            + count("SELECT 1 FROM attempts WHERE job IN (" + JOBS + ")", limit)
            + count("SELECT 1 FROM node_changes WHERE changed_at >= ? AND changed_at < ?", limit);
    return size > limit
        ? Optional.empty()
        : Optional.of(
            new History(
                Instant.ofEpochMilli(since),
                Instant.ofEpochMilli(until),
                configs(),
                nodes(),
                pastUse(),
                jobs(),
                windows(),
                spending(),
                Loader.attestations(handle)));
  }

  /** It stops counting just past the limit, so that a refusal is quick. */
  private long count(String rows, int limit) {
    return handle
        .select("SELECT count(*) FROM (" + rows + " LIMIT ?) AS found", since, until, limit + 1L)
        .mapTo(long.class)
        .one();
  }

  private List<ConfigView> configs() {
    return handle
        .select(
            """
            SELECT * FROM configs
            WHERE version >= (SELECT coalesce(max(version), 0) FROM configs WHERE applied_at <= ?)
            ORDER BY version""",
            since)
        .map((row, _) -> Loader.config(row))
        .list();
  }

  private List<NodeChange> nodes() {
    return handle
        .select(
            """
            SELECT * FROM node_changes WHERE (changed_at >= ? AND changed_at < ?) OR sequence IN (
              SELECT max(sequence) FROM node_changes WHERE changed_at < ? GROUP BY name)
            ORDER BY sequence""",
            since,
            until,
            since)
        .map(
            (row, _) ->
                row.getString("node") != null
                    ? NodeChange.of(Columns.read(row, "node", Node.class))
                    : NodeChange.removal(row.getString("name"), row.getLong("changed_at")))
        .list();
  }

  private List<WindowView> windows() {
    return handle
        .select("SELECT content FROM node_windows WHERE ends_at > ? ORDER BY id", since)
        .map((row, _) -> Columns.read(row, "content", Window.class))
        .stream()
        .filter(window -> window.addedAt() < until)
        .map(window -> WindowView.of(window, until))
        .toList();
  }

  private List<Spending> spending() {
    return handle
        .select(
            """
            SELECT hourly.content FROM spending AS latest JOIN hourly_spending AS hourly
              ON hourly.queue = latest.queue AND hourly.user_name = latest.user_name
              AND hourly.per = latest.per AND hourly.hour = (
                SELECT max(hour) FROM hourly_spending
                WHERE queue = latest.queue AND user_name = latest.user_name AND per = latest.per
                  AND saved_at < ?)
            ORDER BY hourly.queue, hourly.user_name, hourly.per""",
            since)
        .map((row, _) -> Columns.read(row, "content", Spending.class))
        .list();
  }

  private List<PastShare> pastUse() {
    // Accounts that were last used before then have no row in past_use any more.
    long forgottenTo =
        handle.select("SELECT last_alive FROM cluster").mapTo(long.class).one()
            - PastUse.REMEMBERED_MILLIS;
    return handle
        .select(
            """
            SELECT hourly.* FROM (
              SELECT queue, user_name FROM past_use
              UNION SELECT queue, user_name FROM hourly_use WHERE counted_to + 0 BETWEEN ? AND ?
            ) AS latest JOIN hourly_use AS hourly
              ON hourly.queue = latest.queue AND hourly.user_name = latest.user_name
              AND hourly.hour = (
                SELECT hour FROM hourly_use
                WHERE queue = latest.queue AND user_name = latest.user_name AND counted_to <= ?
                ORDER BY hour DESC LIMIT 1)
            ORDER BY hourly.queue, hourly.user_name""",
            since - PastUse.REMEMBERED_MILLIS,
            Math.min(since, forgottenTo),
            since)
        .map((row, _) -> PastShare.of(Loader.pastUse(row)))
        .list();
  }

  private List<PastJob> jobs() {
    JobRows rows = new JobRows(new ParseCache());
    Map<Long, List<JobAction>> actions =
        byJob(
            "job_actions",
            (row, _) ->
                new JobAction(
                    Instant.ofEpochMilli(row.getLong("acted_at")),
                    Columns.code(row, "kind", JobAction.Kind.class),
                    row.getString("tasks"),
                    Columns.readIfSet(row, "terms", JobAction.Terms.class)));
    Map<Long, List<PastAttempt>> attempts =
        byJob("attempts LEFT JOIN receipts ON attempt = sequence", (row, _) -> attempt(row));
    return handle
        .select("SELECT * FROM jobs WHERE id IN (" + JOBS + ") ORDER BY id", since, until)
        .map(
            (row, _) ->
                PastJob.of(
                    rows.job(row),
                    Columns.code(row, "state", JobState.class),
                    Columns.longIfSet(row, "ended_at"),
                    row.getString("ending") != null
                        ? DamagedRows.ending(row).waited()
                        : WaitTotals.NONE,
                    actions.getOrDefault(row.getLong("id"), List.of()),
                    attempts.getOrDefault(row.getLong("id"), List.of())))
        .list();
  }

  private <T> Map<Long, List<T>> byJob(String table, RowMapper<T> mapper) {
    return handle
        .select(
            "SELECT * FROM %s WHERE job IN (%s) ORDER BY job, sequence".formatted(table, JOBS),
            since,
            until)
        .map((row, context) -> Map.entry(row.getLong("job"), mapper.map(row, context)))
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }

  private PastAttempt attempt(ResultSet row) throws SQLException {
    Attempt attempt = AttemptQueries.attempt(row);
    Outcome outcome = AttemptQueries.outcome(row);
    return new PastAttempt(
        attempt.id().task(),
        attempt.node(),
        attempt.resources(),
        attempt.devices(),
        Instant.ofEpochMilli(attempt.startedAt()),
        Columns.instantIfSet(row, "stopped_at"),
        Columns.instantIfSet(row, "ended_at"),
        Columns.instantIfSet(row, "freed_at"),
        row.getString("termination") == null
            ? null
            : Columns.code(row, "termination", Termination.class),
        Columns.readIfSet(row, "lost", ResourceSeconds.class),
        outcome == null ? null : outcome.missing(),
        Optional.ofNullable(AttemptQueries.verdict(row)).filter(Verdict::excused).isPresent(),
        outcome == null
            ? live.apply(attempt)
            : RightSize.used(
                attempt.resources(),
                outcome.usage(),
                row.getLong("ended_at") - attempt.startedAt(),
                outcome.termination()));
  }
}
