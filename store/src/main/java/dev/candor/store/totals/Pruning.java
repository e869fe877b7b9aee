package dev.candor.store.totals;

import dev.candor.store.Days;
import dev.candor.store.rows.OutputRows;
import dev.candor.store.sql.Session;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * One small step of deleting old history. The <em>horizon</em> moves first, a day at most, and has
 * its totals stored. No answer rests on the rows behind it, so they may then go in any number of
 * steps. Live jobs keep all their attempts.
 */
public final class Pruning {
  private static final int JOBS = 100;
  private static final int ROWS = 1_000;

  /** Each is as large as thousands of other rows. */
  private static final int SURGES = 100;

  /** A key goes before its jobs do, so that a repeated submit never names a job that is gone. */
  private static final String KEYS =
      """
      DELETE FROM submissions WHERE (user_name, idempotency_key) IN (
        SELECT user_name, idempotency_key FROM submissions WHERE submitted_at < ? LIMIT %d)"""
          .formatted(ROWS);

  private static final String CHANGES =
      "DELETE FROM changes WHERE sequence IN (SELECT sequence FROM changes WHERE changed_at < ? LIMIT %d)"
          .formatted(ROWS);

  /** The newest stays, so that its id is never given again. */
  private static final String WINDOWS =
      "DELETE FROM node_windows WHERE ends_at < ? AND id < (SELECT max(id) FROM node_windows)";

  private static final String NODE_CHANGES =
      superseded("node_changes", "name", "sequence", "changed_at");
  private static final String HOURLY_USE =
      superseded("hourly_use", "queue, user_name", "hour", "counted_to + 0");
  private static final String HOURLY_SPENDING =
      superseded("hourly_spending", "queue, user_name, per", "hour", "saved_at");
  private static final String WAIT_COUNTS =
      superseded("wait_counts", "queue, user_name, reason", "changed_at", "changed_at + 0");
  private static final String WAIT_SURGES =
      "DELETE FROM wait_surges WHERE sequence IN (SELECT sequence FROM wait_surges WHERE changed_at < ? LIMIT %d)"
          .formatted(SURGES);
  private static final String WAIT_SURGE_SUMS =
      "DELETE FROM wait_surge_sums WHERE mark IN (SELECT mark FROM wait_surge_sums WHERE mark > ? AND mark < ? LIMIT %d)"
          .formatted(SURGES);
  private static final String TOTALS = superseded("totals", "series", "mark", "mark + 0");

  private final Session session;
  private final Handle handle;
  private final TotalsWriter totalsWriter;

  public Pruning(Session session, TotalsWriter totalsWriter) {
    this.session = session;
    this.handle = session.handle();
    this.totalsWriter = totalsWriter;
  }

  public static long horizon(Handle handle) {
    return handle.select("SELECT pruned_to FROM cluster").mapTo(long.class).one();
  }

  public boolean step(long before) throws SQLException {
    long horizon = horizon(handle);
    return (horizon > 0 && deleteSome(horizon)) || advance(horizon, before);
  }

  private boolean advance(long horizon, long before) throws SQLException {
    long from = horizon > 0 ? horizon : founded();
    if (before <= from) {
      return false;
    }
    long next = Math.min(before, Days.start(from) + Days.MILLIS);
    totalsWriter.mark(session, next);
    new WaitSurges(handle).mark(next);
    session.update("UPDATE cluster SET pruned_to = ?", next);
    return true;
  }

  private long founded() {
    return handle
        .select("SELECT applied_at FROM configs WHERE version = 0")
        .mapTo(long.class)
        .one();
  }

  /** Of running totals each day's last row stays; of states, the one in force at the horizon. */
  private boolean deleteSome(long horizon) throws SQLException {
    long day = Days.start(horizon - 1);
    return session.update(KEYS, horizon) > 0
        || deleteJobs(horizon)
        || session.update(CHANGES, horizon) > 0
        || session.update(WINDOWS, horizon) > 0
        || session.update(TOTALS, day, horizon, horizon) > 0
        || session.update(WAIT_COUNTS, day, horizon, horizon) > 0
        || session.update(WAIT_SURGES, horizon) > 0
        || session.update(WAIT_SURGE_SUMS, day, horizon) > 0
        || session.update(HOURLY_USE, 0L, horizon, horizon) > 0
        || session.update(HOURLY_SPENDING, 0L, horizon - 1, horizon - 1) > 0
        || session.update(NODE_CHANGES, 0L, horizon - 1, horizon - 1) > 0;
  }

  private boolean deleteJobs(long horizon) throws SQLException {
    List<Long> jobs =
        handle
            .select(
                "SELECT id FROM jobs WHERE ended_at < ? ORDER BY ended_at LIMIT ?", horizon, JOBS)
            .mapTo(long.class)
            .list();
    List<List<Long>> attempts = new ArrayList<>();
    List<List<Long>> emptied = new ArrayList<>();
    for (int i = 0; i < jobs.size() && attempts.size() < ROWS; i++) {
      int room = ROWS - attempts.size();
      // An attempt that was counted late is not in the horizon's totals, so its job stays for now.
      List<Long> found =
          handle
              .select(
                  "SELECT CASE WHEN counted_at < ? THEN sequence END FROM attempts WHERE job = ? LIMIT ?",
                  horizon,
                  jobs.get(i),
                  room)
              .mapTo(Long.class)
              .list();
      found.stream().filter(Objects::nonNull).map(List::of).forEach(attempts::add);
      if (found.size() < room && !found.contains(null)) {
        emptied.add(List.of(jobs.get(i)));
      }
    }
    if (!new OutputRows(session).delete(attempts)) {
      return true;
    }
    session.execute("DELETE FROM receipts WHERE attempt = ?", attempts);
    session.execute("DELETE FROM attempts WHERE sequence = ?", attempts);
    for (String table :
        List.of("attempt_ends", "job_actions", "forecasts", "steps", "notices", "use_samples")) {
      session.execute("DELETE FROM " + table + " WHERE job = ?", emptied);
    }
    session.execute("DELETE FROM jobs WHERE id = ?", emptied);
    return !attempts.isEmpty() || !emptied.isEmpty();
  }

  /** Deletes rows after one moment and up to another, whose series has a later row by a third. */
  private static String superseded(String table, String series, String order, String time) {
    String same =
        Stream.of(series.split(", "))
            .map(column -> "later.%1$s = earlier.%1$s".formatted(column))
            .collect(Collectors.joining(" AND "));
    return """
        DELETE FROM %1$s WHERE (%2$s, %3$s) IN (
          SELECT %2$s, %3$s FROM %1$s AS earlier WHERE %4$s > ? AND %4$s <= ? AND (
            SELECT later.%4$s FROM %1$s AS later WHERE %5$s AND later.%3$s > earlier.%3$s
            ORDER BY later.%3$s LIMIT 1) <= ?
          LIMIT %6$d)"""
        .formatted(table, series, order, time, same, ROWS);
  }
}
