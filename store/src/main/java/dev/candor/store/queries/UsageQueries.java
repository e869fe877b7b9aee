package dev.candor.store.queries;

import static dev.candor.model.resource.ResourceSeconds.NONE;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Usage;
import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Names;
import dev.candor.store.UsageFilter;
import dev.candor.store.UsageSum;
import dev.candor.store.rows.AttemptQueries;
import dev.candor.store.sql.Columns;
import dev.candor.store.sql.Conditions;
import dev.candor.store.totals.Pruning;
import dev.candor.store.totals.Sums;
import dev.candor.store.totals.Totals;
import dev.candor.store.totals.WaitSurges;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Reads what was held, used, lost and waited for in a period. An attempt that lies partly outside
 * it is taken to have used its cpu time evenly.
 */
public final class UsageQueries {
  private static final String WAITED_BY =
      """
      (SELECT millis + jobs * (? - changed_at) FROM wait_counts
       WHERE queue = series.queue AND user_name = series.user_name AND reason = series.reason
         AND changed_at <= ?
       ORDER BY changed_at DESC LIMIT 1)""";

  private final Handle handle;
  private final UsageFilter filter;
  private final long horizon;
  private final long since;
  private final long until;

  public UsageQueries(Handle handle, UsageFilter filter) {
    this.handle = handle;
    this.horizon = Pruning.horizon(handle);
    this.filter = filter.widenedBefore(horizon);
    this.since = Math.max(0, this.filter.since());
    this.until = this.filter.until();
  }

  public List<UsageSum> sums(Map<AttemptId, Usage> live, long now) {
    return since >= until
        ? List.of()
        : Stream.of(ended(), running(live, now), waited()).flatMap(List::stream).toList();
  }

  private List<UsageSum> ended() {
    return new Totals(
            handle, Conditions.whose(filter).and("for_queue = ''"), tail -> tail.own(filter))
        .between(since, until).entrySet().stream()
            .map(series -> series.getValue().usage(series.getKey().queue(), series.getKey().user()))
            .filter(sum -> sum.attempts() > 0)
            .toList();
  }

  /** They count as they will once they have ended, so for nothing in a day that was pruned. */
  private List<UsageSum> running(Map<AttemptId, Usage> live, long now) {
    if (until < horizon) {
      return List.of();
    }
    long from = since < horizon ? 0 : since;
    return Conditions.whose(filter)
        .and("ended_at IS NULL AND started_at < ?", until)
        .selectAll(handle, "SELECT * FROM attempts", "ORDER BY sequence")
        .map(
            (row, _) -> {
              Attempt attempt = AttemptQueries.attempt(row);
              Resources resources = attempt.resources();
              Usage usage = live.getOrDefault(attempt.id(), Usage.UNMEASURED);
              long held = until - Math.max(from, attempt.startedAt());
              Sums sums = Sums.held(resources, 1, 0, held);
              Double seconds = usage.cpuSeconds();
              if (seconds != null) {
                sums.addUse(
                    resources, Resources.CPU, held, seconds * held / (now - attempt.startedAt()));
              }
              Long peak = usage.peakMemoryBytes();
              if (peak != null) {
                sums.addUse(resources, Resources.MEMORY, held, peak * Durations.seconds(held));
              }
              return sums.usage(row.getString("queue"), row.getString("user_name"));
            })
        .list();
  }

  private List<UsageSum> waited() {
    Map<List<Object>, WaitSurges.Count> counts = new LinkedHashMap<>();
    Conditions.whose(filter)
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
                new WaitSurges.Count(
                    row.getString("queue"),
                    row.getString("user_name"),
                    Columns.code(row, "reason", WaitReason.class),
                    0,
                    row.getLong("waited")))
        .forEach(count -> count.addTo(counts));
    WaitSurges surges = new WaitSurges(handle);
    surges.upTo(until, this::isAskedFor).forEach(count -> count.addTo(counts));
    surges.upTo(since, this::isAskedFor).forEach(count -> count.negated().addTo(counts));
    return counts.values().stream()
        .filter(count -> count.millis() > 0)
        .map(
            count ->
                new UsageSum(
                    count.queue(),
                    count.user(),
                    0,
                    NONE,
                    NONE,
                    NONE,
                    NONE,
                    WaitTotals.NONE.plus(count.reason(), count.millis())))
        .toList();
  }

  private boolean isAskedFor(WaitSurges.Count count) {
    return (filter.user() == null || filter.user().equals(count.user()))
        && (filter.queue() == null || Names.isWithin(count.queue(), filter.queue()));
  }
}
