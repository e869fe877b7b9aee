package dev.candor.store.queries;

import dev.candor.store.StoredNotice;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** The notices that have yet to be sent. */
public final class NoticeQueries {
  private NoticeQueries() {}

  public static List<StoredNotice> unsent(
      Handle handle, String destination, int skipped, int limit) {
    return handle
        .select(
            """
            SELECT * FROM notices WHERE destination = ? AND content IS NOT NULL
            ORDER BY queued_at, job, kind DESC LIMIT ? OFFSET ?""",
            destination,
            limit,
            skipped)
        .map(
            (row, _) ->
                new StoredNotice(
                    row.getLong("job"),
                    row.getString("kind"),
                    destination,
                    row.getLong("queued_at"),
                    row.getString("content")))
        .list();
  }
}
