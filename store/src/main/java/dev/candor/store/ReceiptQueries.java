package dev.candor.store;

import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.ReceiptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads receipts. The list and the totals share one query, so they cannot disagree. */
final class ReceiptQueries {
  private static final String SELECT = "SELECT * FROM receipts JOIN attempts ON sequence = attempt";
  private static final String NEWEST_FIRST = "ORDER BY issued_at DESC, attempt DESC";

  private ReceiptQueries() {}

  static List<ListedReceipt> list(
      Handle handle, ReceiptFilter filter, ListedReceipt.@Nullable Place after, int limit) {
    Conditions where = matching(filter);
    if (after != null) {
      where.and("(issued_at, attempt) < (?, ?)", after.at(), after.sequence());
    }
    return where
        .select(handle, SELECT, NEWEST_FIRST, limit)
        .map(
            (row, _) ->
                new ListedReceipt(
                    new ListedReceipt.Place(row.getLong("issued_at"), row.getLong("attempt")),
                    view(row)))
        .list();
  }

  static PreemptionTotals totals(Handle handle, ReceiptFilter filter) {
    ReceiptSums sums = new ReceiptSums();
    matching(filter)
        .selectAll(handle, SELECT, NEWEST_FIRST)
        .map((row, _) -> view(row))
        .forEach(sums::add);
    return sums.totals();
  }

  private static Conditions matching(ReceiptFilter filter) {
    return new Conditions()
        .andIfSet("issued_at >= ?", filter.since())
        .andIfSet("issued_at < ?", filter.until())
        .andIfSet("? IN (user_name, for_user)", filter.user())
        .andWithin(filter.queue(), "queue", "for_queue");
  }

  private static ReceiptView view(ResultSet row) throws SQLException {
    return new ReceiptView(
        Instant.ofEpochMilli(row.getLong("issued_at")),
        Long.toString(row.getLong("job")),
        row.getInt("task"),
        row.getInt("number"),
        row.getString("user_name"),
        row.getString("queue"),
        row.getString("node"),
        Columns.code(row, "termination", Termination.class),
        Long.toString(row.getLong("for_job")),
        row.getString("for_user"),
        row.getString("for_queue"),
        Columns.code(row, "rule", PreemptionRule.class),
        Durations.seconds(row.getLong("ran_millis")),
        Columns.read(row, "resources", Resources.class),
        Columns.read(row, "lost", ResourceSeconds.class));
  }
}
