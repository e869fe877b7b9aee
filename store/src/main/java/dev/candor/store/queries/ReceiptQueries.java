package dev.candor.store.queries;

import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.ReceiptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.store.ListedReceipt;
import dev.candor.store.ReceiptFilter;
import dev.candor.store.sql.Columns;
import dev.candor.store.sql.Conditions;
import dev.candor.store.sql.NewestRows;
import dev.candor.store.totals.Pruning;
import dev.candor.store.totals.ReceiptSums;
import dev.candor.store.totals.Series;
import dev.candor.store.totals.Tail;
import dev.candor.store.totals.Totals;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Reads receipts. */
public final class ReceiptQueries {
  private static final String SELECT = "SELECT * FROM receipts CROSS JOIN attempts";
  private static final String NEWEST_FIRST = "ORDER BY issued_at DESC, attempt DESC";

  private ReceiptQueries() {}

  public static List<ListedReceipt> list(
      Handle handle, ReceiptFilter filter, ListedReceipt.@Nullable Place after, int limit) {
    long until = Objects.requireNonNullElse(filter.until(), Long.MAX_VALUE);
    List<Long> bound =
        after != null && after.at() < until
            ? List.of(after.at(), after.sequence())
            : List.of(until, 0L);
    List<Long> attempts =
        sides(filter)
            .flatMap(side -> side.below(handle, bound, limit).stream())
            .filter(key -> filter.since() == null || key.getFirst() >= filter.since())
            .distinct()
            .sorted(NewestRows.FIRST)
            .limit(limit)
            .map(List::getLast)
            .toList();
    List<ListedReceipt> page = new ArrayList<>();
    for (List<Long> some : Conditions.parts(attempts)) {
      new Conditions()
          .andIn("attempt", some)
          .and("sequence = attempt")
          .selectAll(handle, SELECT, NEWEST_FIRST)
          .map(
              (row, _) ->
                  new ListedReceipt(
                      new ListedReceipt.Place(row.getLong("issued_at"), row.getLong("attempt")),
                      view(row)))
          .forEach(page::add);
    }
    return page;
  }

  /** The queue and the user may each be on either side. */
  private static Stream<NewestRows> sides(ReceiptFilter filter) {
    String user = filter.user();
    String queue = filter.queue();
    List<String> sides = List.of("of_", "for_");
    if (user == null) {
      return queue == null
          ? Stream.of(newest())
          : sides.stream().map(side -> newest().within(side + "queue", queue));
    }
    return sides.stream()
        .map(
            side ->
                newest()
                    .being(side + "user", user)
                    .passing(new Conditions().andWithin(queue, "of_queue", "for_queue")));
  }

  private static NewestRows newest() {
    return new NewestRows("receipts", "issued_at", "attempt");
  }

  public static PreemptionTotals totals(Handle handle, ReceiptFilter filter) {
    ReceiptSums sums = new ReceiptSums();
    fewestSeries(handle, filter)
        .between(
            Objects.requireNonNullElse(filter.since(), 0L),
            Objects.requireNonNullElse(filter.until(), Tail.END_OF_TIME))
        .forEach(sums::add);
    long horizon = Pruning.horizon(handle);
    boolean pruned = horizon > 0 && (filter.since() == null || filter.since() < horizon);
    return sums.totals(pruned ? Instant.ofEpochMilli(horizon) : null);
  }

  private static Totals fewestSeries(Handle handle, ReceiptFilter filter) {
    if (filter.user() != null) {
      return totals(handle, filter, "user_name <> '' AND for_user <> ''", List::of);
    }
    return filter.queue() == null
        ? totals(handle, filter, "queue = '' OR for_queue = ''", Series::sides)
        : totals(
            handle,
            filter,
            "queue <> '' AND for_queue <> '' AND '' IN (user_name, for_user)",
            Series::sidesWithQueues);
  }

  private static Totals totals(
      Handle handle, ReceiptFilter filter, String kind, Function<Series, List<Series>> ofPair) {
    return new Totals(
        handle, matching(filter).and(kind), tail -> tail.addReceipts(matching(filter), ofPair));
  }

  private static Conditions matching(ReceiptFilter filter) {
    Conditions where = new Conditions().andWithin(filter.queue(), "queue", "for_queue");
    String user = filter.user();
    return user == null ? where : where.and("user_name = ? OR for_user = ?", user, user);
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
