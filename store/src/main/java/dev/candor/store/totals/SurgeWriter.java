package dev.candor.store.totals;

import dev.candor.model.state.WaitChange;
import dev.candor.store.sql.Columns;
import dev.candor.store.totals.WaitSurges.Count;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Writes {@link WaitSurges}, and keeps their running sum so that no commit has to read them. */
public final class SurgeWriter {
  /** A question reads so many after the last sum, and a sum is about as large as one of them. */
  private static final int BETWEEN_SUMS = 4;

  /** Of all surges, carried back to the moment 0. Null until the first of this epoch. */
  private @Nullable Map<List<Object>, Count> sum;

  private long latest;
  private int sinceSum = BETWEEN_SUMS;

  /** They are all of one moment. */
  public void add(Handle handle, List<WaitChange> changes) {
    WaitSurges surges = new WaitSurges(handle);
    if (sum == null) {
      latest =
          handle
              .select("SELECT coalesce(max(changed_at), 0) FROM wait_surges")
              .mapTo(long.class)
              .one();
      sum = surges.before(Long.MAX_VALUE, 0, _ -> true);
    }
    // A change from before the last sum counts from then, since that sum stands.
    long at = Math.max(surges.lastMark(Long.MAX_VALUE), changes.getFirst().at());
    if (sinceSum++ >= BETWEEN_SUMS && at > latest) {
      surges.mark(at, sum.values().stream().map(count -> count.after(at)).toList());
      sinceSum = 1;
    }
    latest = Math.max(latest, at);
    Map<List<Object>, Count> counts = new LinkedHashMap<>();
    for (WaitChange change : changes) {
      new Count(change.queue(), change.user(), change.reason(), change.jobs(), 0).addTo(counts);
    }
    for (Count count : counts.values()) {
      count.after(-at).addTo(sum);
    }
    handle.execute(
        "INSERT INTO wait_surges (sequence, changed_at, content) SELECT coalesce(max(sequence), 0) + 1, ?, ? FROM wait_surges",
        at,
        Columns.json(counts.values()));
  }
}
