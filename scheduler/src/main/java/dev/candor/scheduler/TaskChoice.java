package dev.candor.scheduler;

import dev.candor.model.attempt.Termination;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Message;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the tasks that a command is for, or refuses it. It changes nothing. */
final class TaskChoice {
  private TaskChoice() {}

  static ActiveJob cancellable(ActiveJob job) {
    if (!job.lifecycle().ownsTasks()) {
      throw refusal(job, "is made of pods; delete those");
    }
    if (job.lifecycle().stopsAsOne()) {
      throw refusal(job, "is a gang, which runs whole or not at all; cancel the job");
    }
    return job;
  }

  /** A gang's members go together. */
  static List<ActiveAttempt> toRequeue(ActiveJob job, @Nullable TaskList ranges) {
    if (!job.lifecycle().rerunsTasks()) {
      throw refusal(
          job,
          job.lifecycle().ownsTasks() ? "runs only once" : "is made of pods, which run only once");
    }
    List<ActiveAttempt> attempts =
        running(job, ranges).stream()
            .filter(attempt -> attempt.task().order() != Termination.CANCELLED)
            .toList();
    if (job.isCancelled() || attempts.isEmpty()) {
      throw refusal(
          job,
          ranges == null || job.isCancelled()
              ? "is being cancelled"
              : "has cancelled " + ranges.words());
    }
    if (job.lifecycle().stopsAsOne() && job.tasks().failed() > 0) {
      throw refusal(job, "is a gang of which a member has failed for good, and is being stopped");
    }
    return job.lifecycle().stopsAsOne() ? job.tasks().attempts() : attempts;
  }

  /** At least one. */
  static List<ActiveAttempt> running(ActiveJob job, @Nullable TaskList ranges) {
    List<ActiveAttempt> attempts =
        ranges == null
            ? job.tasks().attempts()
            : job.tasks().among(ranges).stream()
                .map(ActiveTask::attempt)
                .filter(Objects::nonNull)
                .toList();
    if (attempts.isEmpty()) {
      throw refusal(
          job, ranges == null ? "has no running task" : "is not running " + ranges.words());
    }
    return attempts;
  }

  private static Refusal refusal(ActiveJob job, String rest) {
    return new Refusal(Refusal.Kind.CONFLICT, Message.join(job.mention(), " ", rest));
  }
}
