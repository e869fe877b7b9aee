package dev.candor.web.visit;

import dev.candor.model.api.Page;
import dev.candor.server.http.ApiFailure;
import dev.candor.server.http.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts a page out of a list that is at hand whole. Its cursor is a count of items. */
public final class Slice {
  private Slice() {}

  public static <T> Page<T> of(List<T> all, @Nullable String cursor, int size) {
    if (cursor != null && !cursor.matches("\\d{1,9}")) {
      throw new ApiFailure(400, "cursor: " + Query.unknownCursor(cursor).getMessage());
    }
    int from = Math.min(all.size(), cursor == null ? 0 : Integer.parseInt(cursor));
    int to = Math.min(all.size(), from + size);
    return new Page<>(all.subList(from, to), to < all.size() ? Integer.toString(to) : null);
  }
}
