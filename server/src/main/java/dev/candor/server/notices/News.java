package dev.candor.server.notices;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Verdict;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobCause;
import dev.candor.model.job.JobNaming;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.task.Occasion;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Message;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What has happened to a job, in words.
 *
 * @param happened follows the job's name, as in "has started"
 */
record News(
    Job job,
    Occasion occasion,
    String happened,
    @Nullable Termination termination,
    @Nullable Message message,
    @Nullable String verdict,
    @Nullable TaskCounts tasks) {
  private News(
      Job job,
      Occasion occasion,
      String happened,
      @Nullable Termination termination,
      Message message) {
    this(job, occasion, happened, termination, message, null, null);
  }

  static News ofStart(Job job, Attempt attempt) {
    return new News(
        job,
        Occasion.START,
        "has started",
        null,
        Message.plain("task %s began on node %s".formatted(attempt.id().task(), attempt.node())));
  }

  static News ofPreemption(Event.AttemptEnded ended, Receipt receipt) {
    return new News(
        ended.job(),
        Occasion.PREEMPTION,
        "had a task stopped to make room",
        ended.outcome().termination(),
        Message.join(
            "task %s on node %s lost %s: "
                .formatted(ended.attempt().id().task(), ended.attempt().node(), receipt.lost()),
            Message.stored(ended.outcome().message(), receipt.beneficiary().job())));
  }

  static News ofNearLimit(Job job, Attempt attempt, long limit, long now) {
    return new News(
        job,
        Occasion.NEAR_LIMIT,
        "is near its time limit",
        null,
        Message.plain(
            "task %s on node %s has %s left of its %s"
                .formatted(
                    attempt.id().task(),
                    attempt.node(),
                    Durations.format(Math.max(0, attempt.startedAt() + limit - now)),
                    Durations.format(limit))));
  }

  /** A job that a dependency has doomed did not do its work either, and nobody chose that. */
  static boolean isFailure(JobStatus status) {
    JobCause cause = status.cause();
    return status.state() == JobState.FAILED || (cause != null && cause.byJob() != null);
  }

  static News ofEnd(JobStatus status, Occasion occasion, @Nullable Verdict verdict) {
    JobCause cause = status.cause();
    Termination termination = cause == null ? null : cause.termination();
    return new News(
        status.job(),
        occasion,
        (status.state() == JobState.CANCELLED ? "was " : "has ")
            + status.state().code()
            + (termination == null || termination == Termination.FAILED
                ? ""
                : " (" + termination.code() + ")"),
        termination,
        cause == null ? null : cause.explanation(),
        verdict == null || status.state() != JobState.FAILED ? null : verdict.words(),
        status.tasks());
  }

  /** Without an address, it says only what every reader of the cluster may know. */
  Notice notice(String cluster, Instant at, @Nullable String address) {
    String id = job.submitter().idOf(job.id());
    boolean hidden = address == null && termination == Termination.LAUNCH_FAILED;
    return new Notice(
        "%s.%s.%s".formatted(job.id(), occasion.code(), cluster),
        occasion,
        at,
        id,
        job.spec().name(),
        job.user(),
        job.queue(),
        "Job %s of %s %s".formatted(id, job.user(), happened),
        termination,
        message == null || hidden ? null : new JobNaming(job.submitter().cluster()).words(message),
        verdict,
        tasks,
        address);
  }
}
