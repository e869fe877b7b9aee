package dev.candor.server.http;

import dev.candor.model.api.Page;
import java.util.List;
import java.util.function.Function;

/** Cuts lists into pages. */
public final class Pages {
  private Pages() {}

  /** From rows that were read with one more than the limit, to learn whether more follow. */
  public static <R, T> Page<T> of(
      List<R> rows, int limit, Function<R, String> cursor, Function<List<R>, List<T>> items) {
    return rows.size() > limit
        ? new Page<>(items.apply(rows.subList(0, limit)), cursor.apply(rows.get(limit - 1)))
        : new Page<>(items.apply(rows), null);
  }

  /** From a whole list, whose cursor is the name of the last item seen. */
  public static <T> Page<T> named(
      List<T> all, Function<T, String> name, Query query, int usualLimit) {
    List<String> names = all.stream().map(name).toList();
    int start =
        query
            .get(
                "cursor",
                cursor -> {
                  if (!names.contains(cursor)) {
                    throw Query.unknownCursor(cursor);
                  }
                  return names.indexOf(cursor) + 1;
                })
            .orElse(0);
    return of(all.subList(start, all.size()), query.limit(usualLimit), name, items -> items);
  }
}
