package dev.candor.store.queries;

import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Usage;
import dev.candor.store.MeasuredAttempt;
import dev.candor.store.UsageFilter;
import dev.candor.store.rows.AttemptQueries;
import dev.candor.store.sql.Columns;
import dev.candor.store.sql.Conditions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;

/** Reads attempts one by one, since what would have done is no sum that totals could hold. */
public final class WasteQueries {
  private static final String SELECT =
      "SELECT attempts.*, (SELECT name FROM jobs WHERE id = job) AS name FROM attempts";

  private WasteQueries() {}

  public static boolean attempts(
      Handle handle,
      UsageFilter filter,
      boolean running,
      int limit,
      Consumer<MeasuredAttempt> reader) {
    // Apart, each has an index.
    List<Conditions> parts = new ArrayList<>();
    parts.add(Conditions.whose(filter).and("ended_at IS NULL AND started_at < ?", filter.until()));
    if (!running) {
      parts.add(
          Conditions.whose(filter)
              .and("ended_at > ? AND started_at < ?", filter.since(), filter.until()));
    }
    long count = 0;
    for (Conditions part : parts) {
      count +=
          part.selectAll(
                  handle,
                  "SELECT count(*) FROM (SELECT 1 FROM attempts",
                  "LIMIT " + (limit + 1L) + ") AS found")
              .mapTo(long.class)
              .one();
    }
    if (count > limit) {
      return false;
    }
    parts.forEach(
        part ->
            part.selectAll(handle, SELECT, "")
                .setFetchSize(1_000)
                .map((row, _) -> measured(row))
                .forEach(reader));
    return true;
  }

  private static MeasuredAttempt measured(ResultSet row) throws SQLException {
    Outcome outcome = AttemptQueries.outcome(row);
    return new MeasuredAttempt(
        AttemptQueries.attempt(row),
        Columns.readIfSound(row, "name", String.class).orElse(""),
        row.getString("user_name"),
        row.getString("queue"),
        Columns.longIfSet(row, "ended_at"),
        outcome == null ? null : outcome.termination(),
        outcome == null ? Usage.UNMEASURED : outcome.usage());
  }
}
