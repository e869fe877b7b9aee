package dev.candor.store;

import static dev.candor.model.resource.ResourceSeconds.NONE;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Usage;
import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Reads what was held, used, lost and waited for in a period. An attempt that lies partly outside
 * it is taken to have used its cpu time evenly.
 */
final class UsageQueries {
  /** Ended attempts are added up by the database, once for each different request. */
  private static final String ENDED =
      """
      SELECT queue, user_name, resources, count(*) AS attempts, sum(held) AS held,
        sum(CASE WHEN cpu_seconds IS NOT NULL THEN held END) AS cpu_held,
        sum(cpu_seconds * CASE WHEN ran = 0 THEN 1 ELSE 1.0 * held / ran END) AS cpu_seconds,
        sum(CASE WHEN peak_memory IS NOT NULL THEN held END) AS memory_held,
        sum(held / 1000.0 * peak_memory) AS byte_seconds
      FROM (
        SELECT *, ended_at - started_at AS ran,
          CASE WHEN ended_at < ? THEN ended_at ELSE ? END
            - CASE WHEN started_at > ? THEN started_at ELSE ? END AS held
        FROM attempts""";

  private static final String WAITED_BY =
      """
      (SELECT millis + jobs * (? - changed_at) FROM wait_counts
       WHERE queue = series.queue AND user_name = series.user_name AND reason = series.reason
         AND changed_at <= ?
       ORDER BY changed_at DESC LIMIT 1)""";

  /** What was used of one resource, during so much of the time that it was held. */
  private record Measure(String resource, long millis, double used) {}

  private final Handle handle;
  private final UsageFilter filter;
  private final long since;
  private final long until;

  UsageQueries(Handle handle, UsageFilter filter) {
    this.handle = handle;
    this.filter = filter;
    this.since = Math.max(0, filter.since());
    this.until = filter.until();
  }

  List<UsageSum> sums(Map<AttemptId, Usage> live, long now) {
    return since >= until
        ? List.of()
        : Stream.of(ended(), running(live, now), lost(), waited()).flatMap(List::stream).toList();
  }

  private List<UsageSum> ended() {
    return filter
        .whose()
        .and("ended_at >= ? AND started_at < ?", since, until)
        .selectAll(
            handle,
            ENDED,
            ") AS clipped GROUP BY queue, user_name, resources",
            until,
            until,
            since,
            since)
        .map(
            (row, _) -> {
              List<Measure> measures = new ArrayList<>();
              Long cpuHeld = Columns.longIfSet(row, "cpu_held");
              if (cpuHeld != null) {
                measures.add(new Measure(Resources.CPU, cpuHeld, row.getDouble("cpu_seconds")));
              }
              Long memoryHeld = Columns.longIfSet(row, "memory_held");
              if (memoryHeld != null) {
                measures.add(
                    new Measure(Resources.MEMORY, memoryHeld, row.getDouble("byte_seconds")));
              }
              return held(row, row.getLong("attempts"), row.getLong("held"), measures);
            })
        .list();
  }

  private List<UsageSum> running(Map<AttemptId, Usage> live, long now) {
    return filter
        .whose()
        .and("ended_at IS NULL AND started_at < ?", until)
        .selectAll(handle, "SELECT * FROM attempts", "ORDER BY sequence")
        .map(
            (row, _) -> {
              Attempt attempt = AttemptQueries.attempt(row);
              Usage usage = live.getOrDefault(attempt.id(), Usage.UNMEASURED);
              long held = until - Math.max(since, attempt.startedAt());
              List<Measure> measures = new ArrayList<>();
              Double seconds = usage.cpuSeconds();
              if (seconds != null) {
                measures.add(
                    new Measure(Resources.CPU, held, seconds * held / (now - attempt.startedAt())));
              }
              Long peak = usage.peakMemoryBytes();
              if (peak != null) {
                measures.add(new Measure(Resources.MEMORY, held, peak * Durations.seconds(held)));
              }
              return held(row, 1, held, measures);
            })
        .list();
  }

  private static UsageSum held(ResultSet row, long attempts, long millis, List<Measure> measures)
      throws SQLException {
    Resources resources = Columns.read(row, "resources", Resources.class);
    SortedMap<String, BigDecimal> measured = new TreeMap<>();
    SortedMap<String, BigDecimal> used = new TreeMap<>();
    for (Measure measure : measures) {
      BigDecimal asked =
          ResourceSeconds.of(resources, measure.millis()).amounts().get(measure.resource());
      if (asked != null) {
        measured.put(measure.resource(), asked);
        used.put(
            measure.resource(),
            BigDecimal.valueOf(measure.used()).setScale(3, RoundingMode.HALF_UP));
      }
    }
    return new UsageSum(
        row.getString("queue"),
        row.getString("user_name"),
        attempts,
        ResourceSeconds.of(resources, millis),
        new ResourceSeconds(measured),
        new ResourceSeconds(used),
        NONE,
        WaitTotals.NONE);
  }

  private List<UsageSum> lost() {
    return filter
        .whose()
        .and("issued_at >= ? AND issued_at < ?", since, until)
        .selectAll(
            handle,
            "SELECT queue, user_name, lost FROM receipts JOIN attempts ON sequence = attempt",
            "")
        .map(
            (row, _) ->
                notHeld(row, Columns.read(row, "lost", ResourceSeconds.class), WaitTotals.NONE))
        .list();
  }

  private List<UsageSum> waited() {
    return filter
        .whose()
        .and("changed_at = 0")
        .selectAll(
            handle,
            "SELECT queue, user_name, reason, %1$s - %1$s AS waited FROM wait_counts AS series"
                .formatted(WAITED_BY),
            "",
            until,
            until,
            since,
            since)
        .map(
            (row, _) ->
                notHeld(
                    row,
                    NONE,
                    WaitTotals.NONE.plus(
                        Columns.code(row, "reason", WaitReason.class), row.getLong("waited"))))
        .filter(sum -> sum.waited().total() > 0)
        .list();
  }

  private static UsageSum notHeld(ResultSet row, ResourceSeconds lost, WaitTotals waited)
      throws SQLException {
    return new UsageSum(
        row.getString("queue"), row.getString("user_name"), 0, NONE, NONE, NONE, lost, waited);
  }
}
