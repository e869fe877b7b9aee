package dev.candor.store.totals;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.candor.model.job.WaitReason;
import dev.candor.model.text.Json;
import dev.candor.store.sql.Columns;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;

/**
 * The moments at which many users' jobs changed their reason, each as one row. On a full cluster
 * any task's end may be one. Waits add up, so those of a period are what {@code wait_counts} gives
 * plus what these do, and either alone may be below zero.
 */
public record WaitSurges(Handle handle) {
  /** One user's jobs in one queue that wait for one reason, and their time up to some moment. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  public record Count(String queue, String user, WaitReason reason, long jobs, long millis) {
    public void addTo(Map<List<Object>, Count> counts) {
      counts.merge(
          List.of(queue, user, reason),
          this,
          (sum, more) ->
              new Count(queue, user, reason, sum.jobs + more.jobs, sum.millis + more.millis));
    }

    public Count negated() {
      return new Count(queue, user, reason, -jobs, -millis);
    }

    Count after(long moreMillis) {
      return new Count(queue, user, reason, jobs, millis + jobs * moreMillis);
    }
  }

  private record Row(long at, String content) {}

  /** Stores what those before the moment come to, so that no question about later needs them. */
  void mark(long moment) {
    mark(moment, upTo(moment, _ -> true));
  }

  void mark(long moment, Collection<Count> counts) {
    if (!counts.isEmpty()) {
      handle.execute(
          "INSERT INTO wait_surge_sums (mark, content) VALUES (?, ?) ON CONFLICT DO NOTHING",
          moment,
          Columns.json(counts));
    }
  }

  public Collection<Count> upTo(long moment, Predicate<Count> wanted) {
    return before(moment, moment, wanted).values();
  }

  /** What those before one moment come to at another. */
  Map<List<Object>, Count> before(long moment, long asOf, Predicate<Count> wanted) {
    long mark = lastMark(moment);
    Map<List<Object>, Count> counts = new LinkedHashMap<>();
    handle
        .select(
            """
            SELECT mark AS moment, content FROM wait_surge_sums WHERE mark = ? UNION ALL
            SELECT changed_at, content FROM wait_surges WHERE changed_at >= ? AND changed_at < ?""",
            mark,
            mark,
            moment)
        .map((row, _) -> new Row(row.getLong("moment"), row.getString("content")))
        .forEach(
            row -> {
              for (Count count : Json.MAPPER.readValue(row.content(), Count[].class)) {
                if (wanted.test(count)) {
                  count.after(asOf - row.at()).addTo(counts);
                }
              }
            });
    return counts;
  }

  long lastMark(long moment) {
    return handle
        .select("SELECT coalesce(max(mark), 0) FROM wait_surge_sums WHERE mark <= ?", moment)
        .mapTo(long.class)
        .one();
  }
}
