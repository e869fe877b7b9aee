package dev.candor.store.queries;

import dev.candor.model.api.LoadView;
import dev.candor.model.history.ActivityView;
import dev.candor.store.sql.Columns;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jdbi.v3.core.Handle;

/** Reads the samples of the cluster's load. */
public final class LoadQueries {
  private LoadQueries() {}

  /** One look-up for each moment, however many samples lie between them. */
  public static List<ActivityView.Sample> at(Handle handle, List<Long> moments) {
    String sql =
        """
        SELECT column1, content FROM (VALUES %s) AS moments JOIN loads
        ON sampled_at = (SELECT max(sampled_at) FROM loads WHERE sampled_at <= column1)
        ORDER BY column1"""
            .formatted(String.join(", ", Collections.nCopies(moments.size(), "(?)")));
    return handle
        .select(sql, moments.toArray())
        .map(
            (row, _) ->
                new ActivityView.Sample(
                    Instant.ofEpochMilli(row.getLong("column1")),
                    Columns.read(row, "content", LoadView.class)))
        .list();
  }
}
