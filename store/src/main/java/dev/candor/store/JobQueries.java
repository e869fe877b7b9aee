package dev.candor.store;

import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Reads jobs. */
final class JobQueries {

  private JobQueries() {}

  static Map<Long, JobStatus> ended(Handle handle, Collection<Long> ids) {
    JobRows rows = new JobRows(new Parts());
    Map<Long, JobStatus> found = new HashMap<>();
    for (List<Long> some : Conditions.parts(ids)) {
      new Conditions()
          .andIn("id", some)
          .and("ending IS NOT NULL")
          .selectAll(handle, "SELECT * FROM jobs", "")
          .map((row, _) -> status(rows.job(row), row))
          .forEach(status -> found.put(status.job().id(), status));
    }
    return found;
  }

  static List<ListedJob> list(Handle handle, JobFilter filter, long before, int limit) {
    Newest newest = new Newest("jobs", "id").whose(filter.user(), filter.queue());
    if (!filter.states().isEmpty() || filter.user() != null || filter.queue() != null) {
      Set<JobState> states =
          filter.states().isEmpty() ? EnumSet.allOf(JobState.class) : filter.states();
      newest.among("state", states.stream().map(JobState::code).toList());
    }
    List<Long> ids =
        newest.below(handle, List.of(before), limit).stream().map(List::getFirst).toList();
    Map<Long, JobStatus> ended = ended(handle, ids);
    return ids.stream().map(id -> new ListedJob(id, ended.get(id))).toList();
  }

  /** Ids are given without gaps. */
  static boolean wasPruned(Handle handle, long job) {
    return handle
        .select(
            """
            SELECT 1 FROM cluster WHERE pruned_to > 0 AND ? BETWEEN 1 AND last_job
              AND NOT EXISTS (SELECT 1 FROM jobs WHERE jobs.id = ?)""",
            job,
            job)
        .mapTo(int.class)
        .findOne()
        .isPresent();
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

  private static JobStatus status(Job job, ResultSet row) throws SQLException {
    return Columns.read(row, "ending", Ending.class)
        .status(job, Columns.code(row, "state", JobState.class), row.getLong("ended_at"));
  }
}
