package dev.candor.store.totals;

import dev.candor.store.Days;
import dev.candor.store.sql.Columns;
import dev.candor.store.sql.Conditions;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;

/**
 * Reads the totals of any period exactly, at a cost that does not depend on its length. The totals
 * up to a moment are those stored at the last mark before it plus a short {@link Tail}, and those
 * of a period are the difference of two such.
 */
public final class Totals {
  private static final String AT_MARK =
      """
      SELECT series.*, (
        SELECT sums FROM totals WHERE totals.series = id AND mark <= ?
        ORDER BY mark DESC LIMIT 1) AS sums
      FROM series""";

  private final Handle handle;
  private final Conditions series;
  private final Function<Tail, Map<Series, Sums>> tail;
  private final long horizon;

  /** Takes which series to read, and how to find the same ones in a tail. */
  public Totals(Handle handle, Conditions series, Function<Tail, Map<Series, Sums>> tail) {
    this.handle = handle;
    this.series = series;
    this.tail = tail;
    this.horizon = Pruning.horizon(handle);
  }

  public Map<Series, Sums> between(long since, long until) {
    if (since >= until) {
      return Map.of();
    }
    Map<Series, Sums> period = before(Days.end(Math.min(until, Tail.END_OF_TIME), horizon));
    before(Days.start(since, horizon))
        .forEach((key, sums) -> period.computeIfAbsent(key, _ -> Sums.none()).subtract(sums));
    return period;
  }

  /** The last one at or before a moment, or 0. */
  static long mark(Handle handle, long moment) {
    return handle
        .select(
            "SELECT mark FROM totals WHERE mark + 0 <= ? ORDER BY mark + 0 DESC LIMIT 1", moment)
        .mapTo(long.class)
        .findOne()
        .orElse(0L);
  }

  /** Those of the series that had any by this mark. */
  static Map<Series, Sums> stored(Handle handle, Conditions series, long mark) {
    return series
        .selectAll(handle, AT_MARK, "", mark)
        .reduceResultSet(
            new HashMap<>(),
            (found, row, _) -> {
              Sums sums = Columns.readIfSet(row, "sums", Sums.class);
              if (sums != null) {
                found.put(Series.of(row), sums);
              }
              return found;
            });
  }

  /** Before the horizon no tail is left, so an attempt counts whole in the day of its end. */
  private Map<Series, Sums> before(long moment) {
    long mark = mark(handle, moment);
    Map<Series, Sums> found = mark == 0 ? new HashMap<>() : stored(handle, series, mark);
    if (moment > 0 && moment >= horizon) {
      tail.apply(Tail.before(handle, mark, moment))
          .forEach((key, sums) -> found.merge(key, sums, Sums::add));
    }
    return found;
  }
}
