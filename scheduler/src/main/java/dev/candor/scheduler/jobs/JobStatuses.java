package dev.candor.scheduler.jobs;

import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.job.Wait;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the counts of a job come to, for those who ask. */
final class JobStatuses {
  private JobStatuses() {}

  static JobState state(ActiveJob job) {
    if (!job.ended) {
      return job.running > 0 ? JobState.RUNNING : JobState.WAITING;
    }
    if (job.succeeded == job.taskCount()) {
      return JobState.SUCCEEDED;
    }
    if (job.cancellation == null && job.isOpen() && job.failed == 0) {
      // An application deletes the pods that it has no more use for.
      return job.succeeded > 0 ? JobState.SUCCEEDED : JobState.CANCELLED;
    }
    return job.cancellation != null ? JobState.CANCELLED : JobState.FAILED;
  }

  private static TaskCounts counts(ActiveJob job) {
    int rest = job.taskCount() - job.running - job.succeeded - job.failed - job.waiting();
    if (job.cancellation != null || job.isOpen()) {
      return new TaskCounts(job.waiting(), job.running, job.succeeded, job.failed, rest);
    }
    // The rest are members of a gang, which stops as one.
    return new TaskCounts(job.waiting(), job.running + rest, job.succeeded, job.failed, 0);
  }

  static JobStatus of(ActiveJob job, @Nullable Wait waiting, long now) {
    JobState state = state(job);
    String message = job.cancellation != null ? job.cancellation : job.failure;
    if (message == null && state == JobState.CANCELLED) {
      message = "its pods were deleted";
    }
    return new JobStatus(
        job.job(),
        state,
        counts(job),
        waiting,
        job.waits.totals(now),
        new TreeMap<>(job.terminations),
        job.startedAt,
        job.ended ? now : null,
        state == JobState.SUCCEEDED ? null : message);
  }
}
