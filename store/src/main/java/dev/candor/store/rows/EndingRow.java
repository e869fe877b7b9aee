package dev.candor.store.rows;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobCause;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.job.WaitTotals;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** How a job ended, but for what has a column of its own. */
public record EndingRow(
    TaskCounts tasks,
    WaitTotals waited,
    SortedMap<Termination, Long> terminations,
    @Nullable Long startedAt,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String message,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Termination failedAs,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long byJob) {

  public static EndingRow of(JobStatus status) {
    JobCause cause = status.cause();
    return new EndingRow(
        status.tasks(),
        status.waited(),
        status.terminations(),
        status.startedAt(),
        status.message(),
        cause == null ? null : cause.termination(),
        cause == null ? null : cause.byJob());
  }

  public JobStatus status(Job job, JobState state, long endedAt) {
    return new JobStatus(
        job,
        state,
        tasks,
        null,
        waited,
        terminations,
        startedAt,
        endedAt,
        message == null ? null : new JobCause(message, failedAs, byJob));
  }
}
