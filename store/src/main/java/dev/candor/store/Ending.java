package dev.candor.store;

import dev.candor.model.attempt.Termination;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.job.WaitTotals;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** How a job ended, but for what has a column of its own. */
record Ending(
    TaskCounts tasks,
    WaitTotals waited,
    SortedMap<Termination, Long> terminations,
    @Nullable Long startedAt,
    @Nullable String message) {

  static Ending of(JobStatus status) {
    return new Ending(
        status.tasks(),
        status.waited(),
        status.terminations(),
        status.startedAt(),
        status.message());
  }

  JobStatus status(Job job, JobState state, long endedAt) {
    return new JobStatus(
        job, state, tasks, null, waited, terminations, startedAt, endedAt, message);
  }
}
