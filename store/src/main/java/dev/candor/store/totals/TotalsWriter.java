package dev.candor.store.totals;

import static java.util.Objects.requireNonNull;

import dev.candor.store.sql.Columns;
import dev.candor.store.sql.Conditions;
import dev.candor.store.sql.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/**
 * Keeps the running {@link Totals}. Ends may arrive out of order, so each is counted at a moment
 * that never goes back, and the totals at a mark never change.
 */
public final class TotalsWriter {
  private static final int FEWEST_ENDS = 500;
  private static final int MOST_ENDS = 10_000;

  /** A mark writes every series, so the more series there are, the more ends lie between marks. */
  private static final int ENDS_PER_SERIES = 4;

  private long countedTo;
  private int endsUntilMark;

  private TotalsWriter(long countedTo, int endsUntilMark) {
    this.countedTo = countedTo;
    this.endsUntilMark = endsUntilMark;
  }

  public static TotalsWriter load(Session session) {
    Handle handle = session.handle();
    long countedTo = handle.select("SELECT counted_to FROM cluster").mapTo(long.class).one();
    long mark = Totals.mark(handle, Tail.END_OF_TIME);
    // How long the tail is was not kept, so it may be due.
    return new TotalsWriter(
        Math.max(countedTo, Math.max(mark, Pruning.horizon(handle))),
        countedTo > mark ? 1 : FEWEST_ENDS);
  }

  public long countedTo() {
    return countedTo;
  }

  public long count(long endedAt) {
    endsUntilMark--;
    countedTo = Math.max(countedTo, endedAt);
    return countedTo;
  }

  public void markIfDue(Session session) throws SQLException {
    if (endsUntilMark <= 0) {
      endsUntilMark =
          Math.clamp(ENDS_PER_SERIES * mark(session, countedTo + 1), FEWEST_ENDS, MOST_ENDS);
    }
  }

  /** Puts a mark at any moment past the horizon, and returns how many users ran work up to it. */
  long mark(Session session, long moment) throws SQLException {
    countedTo = Math.max(countedTo, moment);
    Handle handle = session.handle();
    long last = Totals.mark(handle, moment);
    Map<Series, Sums> changed = Tail.between(handle, last, moment);
    List<List<?>> begun = new ArrayList<>();
    List<List<?>> totals = new ArrayList<>();
    for (List<Series> some : Conditions.parts(changed.keySet())) {
      List<String> ids = some.stream().map(Series::id).toList();
      Map<Series, Sums> earlier = Totals.stored(handle, new Conditions().andIn("id", ids), last);
      for (int i = 0; i < some.size(); i++) {
        Series series = some.get(i);
        Sums sums = requireNonNull(changed.get(series));
        Sums before = earlier.get(series);
        if (before == null) {
          begun.add(
              List.of(
                  ids.get(i), series.queue(), series.user(), series.forQueue(), series.forUser()));
        }
        totals.add(
            List.of(ids.get(i), moment, Columns.json(before == null ? sums : sums.add(before))));
      }
    }
    session.execute(
        """
        INSERT INTO series (id, queue, user_name, for_queue, for_user) VALUES (?, ?, ?, ?, ?)
        ON CONFLICT DO NOTHING""",
        begun);
    session.execute("INSERT INTO totals (series, mark, sums) VALUES (?, ?, ?)", totals);
    return changed.keySet().stream().filter(series -> series.forQueue().isEmpty()).count();
  }
}
