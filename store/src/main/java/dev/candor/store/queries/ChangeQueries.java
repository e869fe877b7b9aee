package dev.candor.store.queries;

import dev.candor.model.history.ChangeView;
import dev.candor.store.sql.Columns;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Reads who changed what, from a cluster's store or a federation's. */
public final class ChangeQueries {
  private ChangeQueries() {}

  /** By sequence number, the newest first. */
  public static List<Map.Entry<Long, ChangeView>> before(Handle handle, long sequence, int limit) {
    return handle
        .select(
            "SELECT sequence, content FROM changes WHERE sequence < ? ORDER BY sequence DESC LIMIT ?",
            sequence,
            limit)
        .map(
            (row, _) ->
                Map.entry(row.getLong("sequence"), Columns.read(row, "content", ChangeView.class)))
        .list();
  }
}
