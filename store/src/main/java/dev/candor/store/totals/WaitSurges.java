package dev.candor.store.totals;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.candor.model.job.WaitReason;
import dev.candor.model.state.WaitChange;
import dev.candor.model.text.Json;
import dev.candor.store.sql.Columns;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/**
 * The moments at which many users' jobs changed their reason, each as one row. On a full cluster
 * any task's end may be one. Waits add up, so those of a period are what {@code wait_counts} gives
 * plus what these do, and either alone may be below zero.
 */
public record WaitSurges(Handle handle) {
  /** A question reads at most so many, after the last sum. */
  private static final int BETWEEN_SUMS = 32;

  /** One user's jobs in one queue that wait for one reason, and their time up to some moment. */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  public record Count(String queue, String user, WaitReason reason, long jobs, long millis) {
    public List<Object> series() {
      return List.of(queue, user, reason);
    }

    public Count plus(Count other, int times) {
      return new Count(
          queue, user, reason, jobs + times * other.jobs, millis + times * other.millis);
    }

    private Count after(long moreMillis) {
      return new Count(queue, user, reason, jobs, millis + jobs * moreMillis);
    }
  }

  private record Row(long at, String content) {}

  /** They are all of one moment. */
  public void add(List<WaitChange> changes) {
    long mark = lastMark(Long.MAX_VALUE);
    // A change from before the last sum counts from then, since that sum stands.
    long at = Math.max(mark, changes.getFirst().at());
    if (handle
            .select("SELECT count(*) FROM wait_surges WHERE changed_at >= ?", mark)
            .mapTo(int.class)
            .one()
        >= BETWEEN_SUMS) {
      mark(at);
    }
    Map<List<Object>, Count> counts = new LinkedHashMap<>();
    for (WaitChange change : changes) {
      merge(counts, new Count(change.queue(), change.user(), change.reason(), change.jobs(), 0));
    }
    handle.execute(
        "INSERT INTO wait_surges (sequence, changed_at, content) SELECT coalesce(max(sequence), 0) + 1, ?, ? FROM wait_surges",
        at,
        Columns.json(counts.values()));
  }

  /** Stores what those before the moment come to, so that no question about later needs them. */
  void mark(long moment) {
    Collection<Count> counts = upTo(moment);
    if (!counts.isEmpty()) {
      handle.execute(
          "INSERT INTO wait_surge_sums (mark, content) VALUES (?, ?) ON CONFLICT DO NOTHING",
          moment,
          Columns.json(counts));
    }
  }

  public Collection<Count> upTo(long moment) {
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
                merge(counts, count.after(moment - row.at()));
              }
            });
    return counts.values();
  }

  private static void merge(Map<List<Object>, Count> counts, Count count) {
    counts.merge(count.series(), count, (sum, more) -> sum.plus(more, 1));
  }

  private long lastMark(long moment) {
    return handle
        .select("SELECT coalesce(max(mark), 0) FROM wait_surge_sums WHERE mark <= ?", moment)
        .mapTo(long.class)
        .one();
  }
}
