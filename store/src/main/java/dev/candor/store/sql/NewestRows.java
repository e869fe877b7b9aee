package dev.candor.store.sql;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Finds a page of a filtered list at a cost that does not depend on the size of the table. A filter
 * such as "beneath this queue, in these states" is a set of ranges of one index, so it reads a page
 * from the end of each range, and merges them.
 *
 * <p>The table needs an index on the filter's columns, in the order in which they are added here,
 * followed by those of the order.
 */
public final class NewestRows {
  public static final Comparator<List<Long>> FIRST =
      Comparator.<List<Long>, Long>comparing(List::getFirst)
          .thenComparing(List::getLast)
          .reversed();

  private final String table;
  private final List<String> order;
  private final List<String> columns = new ArrayList<>();
  private final List<String> sources = new ArrayList<>();
  private final List<Object> values = new ArrayList<>();
  private Conditions rest = new Conditions();

  /** The order is by one or two columns of numbers, which tell the rows apart. */
  public NewestRows(String table, String... order) {
    this.table = table;
    this.order = List.of(order);
  }

  /** For indexes that begin with {@code (user_name, queue)} and with {@code (queue)}. */
  public NewestRows whose(@Nullable String user, @Nullable String queue) {
    if (user != null) {
      return being("user_name", user).hop("queue", queue, user);
    }
    return queue == null ? this : within("queue", queue);
  }

  public NewestRows being(String column, String value) {
    return among(column, List.of(value));
  }

  public NewestRows among(String column, List<String> allowed) {
    values.addAll(allowed);
    return add(
        column, "(VALUES " + String.join(", ", Collections.nCopies(allowed.size(), "(?)")) + ")");
  }

  /** This queue, or one beneath it. */
  public NewestRows within(String column, String queue) {
    return hop(column, queue, null);
  }

  /** Conditions for which there is no index. They make it walk a range until its page is full. */
  public NewestRows passing(Conditions conditions) {
    rest = conditions;
    return this;
  }

  /** The keys of the first rows below this one, newest first. */
  public List<List<Long>> below(Handle handle, List<Long> bound, int limit) {
    List<String> ranges =
        IntStream.range(0, columns.size()).mapToObj(i -> "range%d.column1".formatted(i)).toList();
    List<String> key = Stream.concat(columns.stream(), order.stream()).toList();
    List<String> top = Stream.concat(ranges.stream(), order.stream().map(_ -> "?")).toList();
    // Only the right index has this order. What runs over into the next range is dropped outside.
    rest.and("(%s) < (%s)".formatted(list(key), list(top)), bound.toArray());
    rest.and(order.getFirst() + " IS NOT NULL");
    if (!columns.isEmpty()) {
      rest.and(columns.getFirst() + " >= " + ranges.getFirst());
    }
    StringJoiner inRange = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
    StringJoiner from = new StringJoiner(" CROSS JOIN ", " FROM ", "").setEmptyValue("");
    for (int i = 0; i < columns.size(); i++) {
      inRange.add(columns.get(i) + " = " + ranges.get(i));
      from.add(sources.get(i) + " AS range" + i);
    }
    String sql =
        """
        SELECT (SELECT string_agg(concat_ws(' ', %s), ',') FROM (
          SELECT %s FROM %s%s ORDER BY %s DESC LIMIT %d) AS page%s)%s"""
            .formatted(
                list(order),
                list(key),
                table,
                rest.sql(),
                String.join(" DESC, ", key),
                limit,
                inRange,
                from);
    Object[] parameters =
        Stream.concat(rest.values().stream(), values.stream().map(Columns::parameter)).toArray();
    List<List<Long>> found = new ArrayList<>();
    handle.select(sql, parameters).mapTo(String.class).forEach(page -> merge(found, page, limit));
    return found;
  }

  private static void merge(List<List<Long>> found, @Nullable String page, int limit) {
    if (page != null) {
      for (String key : page.split(",", -1)) {
        int space = key.indexOf(' ');
        List<Long> numbers =
            space < 0
                ? List.of(Long.valueOf(key))
                : List.of(
                    Long.valueOf(key.substring(0, space)), Long.valueOf(key.substring(space + 1)));
        if (found.size() < limit || FIRST.compare(numbers, found.getLast()) < 0) {
          found.add(-1 - Collections.binarySearch(found, numbers, FIRST), numbers);
          found.subList(Math.min(limit, found.size()), found.size()).clear();
        }
      }
    }
  }

  /** Hops through the index from each queue to the next. */
  private NewestRows hop(String column, @Nullable String queue, @Nullable String user) {
    List<String> owner = user == null ? List.of() : List.of(user);
    values.addAll(owner);
    values.add(queue == null ? "" : queue);
    values.addAll(owner);
    String goesOn = "column1 IS NOT NULL";
    String counts = goesOn;
    if (queue != null) {
      // '/' is the character after '.'.
      goesOn = "column1 < ?";
      counts = "column1 = ? OR (column1 > ? AND column1 < ?)";
      Collections.addAll(values, queue + "/", queue, queue + ".", queue + "/");
    }
    return add(
        column,
        """
        (WITH RECURSIVE hop (column1) AS (
          SELECT (SELECT min(%2$s) FROM %1$s WHERE %3$s %2$s >= ?)
          UNION ALL
          SELECT (SELECT min(%2$s) FROM %1$s WHERE %3$s %2$s > hop.column1) FROM hop WHERE %4$s)
         SELECT column1 FROM hop WHERE %5$s)"""
            .formatted(table, column, user == null ? "" : "user_name = ? AND", goesOn, counts));
  }

  private NewestRows add(String column, String source) {
    columns.add(column);
    sources.add(source);
    return this;
  }

  private static String list(List<String> items) {
    return String.join(", ", items);
  }
}
