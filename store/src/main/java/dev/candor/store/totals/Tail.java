package dev.candor.store.totals;

import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.store.UsageFilter;
import dev.candor.store.sql.Columns;
import dev.candor.store.sql.Conditions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Adds up, from their own rows, the ended attempts that the totals at a mark do not yet hold. An
 * attempt that lies partly outside a period is taken to have used its cpu time evenly.
 */
public final class Tail {
  /** Later than any moment, and still safe to add a span to. */
  public static final long END_OF_TIME = 1L << 60;

  private static final List<Long> SPANS =
      Stream.iterate(256L, span -> span <= END_OF_TIME, span -> 4 * span).toList();

  /**
   * An attempt that began before a moment was counted within its span of it, so each span is one
   * short range of an index, however long the history.
   */
  private static final String ROWS =
      """
      WITH tail AS MATERIALIZED (
        SELECT sequence, queue, user_name, resources, cpu_seconds, peak_memory, ended_at,
          ended_at - started_at AS ran,
          CASE WHEN ended_at < ? THEN ended_at ELSE ? END - started_at AS held
        FROM (VALUES %s) AS spans CROSS JOIN attempts
        WHERE span = column1 AND counted_at >= ? AND counted_at < ? + ? * column1
          AND started_at < ?)
      """
          .formatted(
              SPANS.stream()
                  .map("(CAST(%s AS BIGINT))"::formatted)
                  .collect(Collectors.joining(", ")));

  /** The database adds them up, once for each different request. */
  private static final String HELD =
      """
      SELECT queue, user_name, resources, count(*) AS started, sum(held) AS held,
        count(*) FILTER (WHERE ended_at < ?) AS ended,
        sum(held) FILTER (WHERE cpu_seconds IS NOT NULL) AS cpu_held,
        sum(cpu_seconds * CASE WHEN ran = held THEN 1 ELSE 1.0 * held / ran END) AS cpu_seconds,
        sum(held) FILTER (WHERE peak_memory IS NOT NULL) AS memory_held,
        sum(held / 1000.0 * peak_memory) AS byte_seconds
      FROM tail""";

  private static final String RECEIPTS =
      """
      SELECT * FROM (
        SELECT queue, user_name, for_queue, for_user, resources, lost FROM tail CROSS JOIN receipts
        WHERE attempt = sequence AND ended_at < ?) AS issued""";

  private final Handle handle;
  private final Object[] parameters;
  private final Map<Series, Sums> sums = new HashMap<>();
  private final Map<String, Resources> requests = new HashMap<>();

  private Tail(Handle handle, long mark, long countedTo, int spans, long moment) {
    this.handle = handle;
    this.parameters = new Object[] {moment, moment, mark, countedTo, spans, moment, moment};
  }

  /** What those counted from the mark on had done before a moment. */
  static Tail before(Handle handle, long mark, long moment) {
    return new Tail(handle, mark, moment, 1, moment);
  }

  /** All of those counted between two marks, for every series. */
  static Map<Series, Sums> between(Handle handle, long mark, long next) {
    Tail tail = new Tail(handle, mark, next, 0, END_OF_TIME);
    tail.addHeld(new Conditions());
    return tail.addReceipts(new Conditions(), Series::all);
  }

  public static long span(long millis) {
    return SPANS.stream().filter(span -> span > millis).findFirst().orElseThrow();
  }

  /** What each user held, used and lost in each queue. */
  public Map<Series, Sums> own(UsageFilter filter) {
    addHeld(Conditions.whose(filter));
    return addReceipts(Conditions.whose(filter), pair -> List.of(pair.victim()));
  }

  private void addHeld(Conditions which) {
    which
        .selectAll(handle, ROWS + HELD, "GROUP BY queue, user_name, resources", parameters)
        .map(
            (row, _) ->
                Map.entry(
                    new Series(row.getString("queue"), row.getString("user_name"), "", ""),
                    held(row)))
        .forEach(part -> add(part.getKey(), part.getValue()));
  }

  private Sums held(ResultSet row) throws SQLException {
    Resources resources = request(row);
    Sums held =
        Sums.held(resources, row.getLong("started"), row.getLong("ended"), row.getLong("held"));
    Long cpuHeld = Columns.longIfSet(row, "cpu_held");
    if (cpuHeld != null) {
      held.addUse(resources, Resources.CPU, cpuHeld, row.getDouble("cpu_seconds"));
    }
    Long memoryHeld = Columns.longIfSet(row, "memory_held");
    if (memoryHeld != null) {
      held.addUse(resources, Resources.MEMORY, memoryHeld, row.getDouble("byte_seconds"));
    }
    return held;
  }

  /** Each receipt counts for the series that are derived from its pair. */
  public Map<Series, Sums> addReceipts(Conditions which, Function<Series, List<Series>> countFor) {
    which
        .selectAll(handle, ROWS + RECEIPTS, "", parameters)
        .map(
            (row, _) ->
                Map.entry(
                    Series.of(row),
                    Sums.receipt(request(row), Columns.read(row, "lost", ResourceSeconds.class))))
        .forEach(
            part -> countFor.apply(part.getKey()).forEach(series -> add(series, part.getValue())));
    return sums;
  }

  private Resources request(ResultSet row) throws SQLException {
    return requests.computeIfAbsent(
        row.getString("resources"),
        text -> Columns.ifSound(text, Resources.class).orElse(Resources.NONE));
  }

  private void add(Series series, Sums part) {
    sums.computeIfAbsent(series, _ -> Sums.none()).add(part);
  }
}
