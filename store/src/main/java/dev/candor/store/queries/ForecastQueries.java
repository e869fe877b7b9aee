package dev.candor.store.queries;

import dev.candor.model.api.UsageView;
import dev.candor.model.text.Durations;
import dev.candor.store.UsageFilter;
import dev.candor.store.sql.Columns;
import dev.candor.store.sql.Conditions;
import dev.candor.store.sql.NewestRows;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Compares the stored forecasts with the starts that followed them. */
public final class ForecastQueries {
  private static final String SELECT =
      """
      SELECT started_at - estimated_start AS late, started_at - start_by_limits AS late_by_limits
      FROM forecasts""";
  private static final int LATEST = 1_000;

  private record Lateness(long millis, @Nullable Long byLimits) {}

  private ForecastQueries() {}

  public static UsageView.Forecasts trackRecord(Handle handle, UsageFilter filter) {
    List<Long> jobs =
        new NewestRows("forecasts", "started_at", "job")
                .whose(filter.user(), filter.queue())
                .below(handle, List.of(filter.until(), 0L), LATEST)
                .stream()
                .filter(key -> key.getFirst() >= filter.since())
                .map(List::getLast)
                .toList();
    List<Lateness> all = new ArrayList<>();
    for (List<Long> some : Conditions.parts(jobs)) {
      new Conditions()
          .andIn("job", some)
          .selectAll(handle, SELECT, "")
          .map(
              (row, _) ->
                  new Lateness(row.getLong("late"), Columns.longIfSet(row, "late_by_limits")))
          .forEach(all::add);
    }
    List<Long> byLimits = all.stream().flatMap(late -> Stream.ofNullable(late.byLimits())).toList();
    return new UsageView.Forecasts(
        all.size(),
        medianSeconds(all.stream().mapToLong(Lateness::millis).map(Math::abs)),
        medianSeconds(all.stream().mapToLong(Lateness::millis)),
        byLimits.size(),
        medianSeconds(byLimits.stream().mapToLong(Math::abs)));
  }

  private static @Nullable Double medianSeconds(LongStream millis) {
    long[] sorted = millis.sorted().toArray();
    return sorted.length == 0
        ? null
        : Durations.seconds(sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
