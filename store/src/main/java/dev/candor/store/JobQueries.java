package dev.candor.store;

import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Reads jobs. */
final class JobQueries {

  private static final String SELECT =
      """
      SELECT id, state, ended_at, ending,
        CASE WHEN ending IS NOT NULL THEN definition END AS definition
      FROM jobs""";

  /**
   * Hops through the index to name each queue beneath one ('/' is the character after '.'). With
   * names instead of a range, a page costs the same however many jobs there are.
   */
  private static final String WITHIN =
      """
      queue IN (
        WITH RECURSIVE beneath (name) AS (
          SELECT min(queue) FROM jobs WHERE queue > ? AND queue < ?
          UNION ALL
          SELECT (SELECT min(queue) FROM jobs WHERE queue > name AND queue < ?)
          FROM beneath WHERE name IS NOT NULL)
        SELECT name FROM beneath UNION ALL SELECT ?)""";

  private JobQueries() {}

  static Map<Long, JobStatus> ended(Handle handle, Collection<Long> ids) {
    Map<Long, JobStatus> found = new HashMap<>();
    for (List<Long> some : Conditions.parts(ids)) {
      new Conditions()
          .andIn("id", some)
          .and("ending IS NOT NULL")
          .select(handle, SELECT, "ORDER BY id", some.size())
          .map((row, _) -> status(row))
          .forEach(status -> found.put(status.job().id(), status));
    }
    return found;
  }

  static List<ListedJob> list(Handle handle, JobFilter filter, long before, int limit) {
    Conditions where =
        new Conditions().and("id < ?", before).andIfSet("user_name = ?", filter.user());
    String queue = filter.queue();
    if (queue != null) {
      where.and(WITHIN, queue + ".", queue + "/", queue + "/", queue);
    }
    if (!filter.states().isEmpty()) {
      where.andIn("state", filter.states().stream().map(JobState::code).toList());
    }
    return where
        .select(handle, SELECT, "ORDER BY id DESC", limit)
        .map(
            (row, _) ->
                new ListedJob(
                    row.getLong("id"), row.getString("ending") == null ? null : status(row)))
        .list();
  }

  static Optional<Submission> submission(Handle handle, String user, String key) {
    return new Conditions()
        .and("user_name = ? AND idempotency_key = ?", user, key)
        .selectAll(handle, "SELECT * FROM submissions", "")
        .map(
            (row, _) ->
                new Submission(
                    user,
                    key,
                    row.getString("digest"),
                    List.of(Columns.read(row, "jobs", Long[].class))))
        .findOne();
  }

  private static JobStatus status(ResultSet row) throws SQLException {
    return Columns.read(row, "ending", Ending.class)
        .status(
            Columns.read(row, "definition", Job.class),
            Columns.code(row, "state", JobState.class),
            row.getLong("ended_at"));
  }
}
