package dev.candor.store.sql;

import dev.candor.store.UsageFilter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** A WHERE clause in the making. Values only ever travel as parameters. */
public final class Conditions {
  /** Databases limit the parameters of one statement. */
  private static final int VALUES_PER_QUERY = 500;

  private final StringJoiner sql = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
  private final List<@Nullable Object> values = new ArrayList<>();

  /** Cuts values into parts that one {@link #andIn} each can take. */
  public static <T> List<List<T>> parts(Collection<T> values) {
    return values.stream().gather(Gatherers.windowFixed(VALUES_PER_QUERY)).toList();
  }

  /** On the columns {@code queue} and {@code user_name}. */
  public static Conditions whose(UsageFilter filter) {
    return new Conditions()
        .andIfSet("user_name = ?", filter.user())
        .andWithin(filter.queue(), "queue");
  }

  public Conditions and(String condition, Object... parameters) {
    sql.add("(" + condition + ")");
    Stream.of(parameters).map(Columns::parameter).forEach(values::add);
    return this;
  }

  /** Adds a condition on one value, unless that is null. */
  public Conditions andIfSet(String condition, @Nullable Object value) {
    return value == null ? this : and(condition, value);
  }

  public Conditions andIn(String column, Collection<?> allowed) {
    String marks = String.join(", ", Collections.nCopies(allowed.size(), "?"));
    return and(column + " IN (" + marks + ")", allowed.toArray());
  }

  /** Any of the columns names this queue or one beneath it. */
  public Conditions andWithin(@Nullable String queue, String... columns) {
    if (queue == null) {
      return this;
    }
    StringJoiner any = new StringJoiner(" OR ");
    List<Object> parameters = new ArrayList<>();
    for (String column : columns) {
      // A range, since LIKE has wildcards. '/' is the character after '.'.
      any.add("%1$s = ? OR (%1$s > ? AND %1$s < ?)".formatted(column));
      Collections.addAll(parameters, queue, queue + ".", queue + "/");
    }
    return and(any.toString(), parameters.toArray());
  }

  public Query select(Handle handle, String head, String order, int limit) {
    return handle
        .select(head + sql + " " + order + " LIMIT ?", values.toArray())
        .bind(values.size(), limit);
  }

  /** All the rows. The head may have parameters of its own. */
  public Query selectAll(Handle handle, String head, String tail, Object... headValues) {
    return handle.select(
        head + sql + " " + tail, Stream.concat(Stream.of(headValues), values.stream()).toArray());
  }

  /** With the word WHERE, unless there are none. */
  String sql() {
    return sql.toString();
  }

  List<@Nullable Object> values() {
    return values;
  }
}
