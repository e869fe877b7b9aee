package dev.candor.scheduler.control;

import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobCause;
import dev.candor.model.task.TaskList;
import dev.candor.scheduler.claims.Claim;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.state.Cluster;
import java.util.List;

/** What people do to single tasks. */
public record TaskControl(Cluster cluster, JobControl jobs) {
  /** Cancels those in the ranges that have not ended. */
  public void cancel(ActiveJob job, TaskList ranges, String by) {
    String message = "cancelled by " + by;
    if (beginCancel(job, ranges, message)) {
      TaskList own =
          ranges.size() > 1 && ranges.size() <= 1_000
              ? ranges.filter(job.spec().tasks()::contains)
              : ranges;
      job.noteFailure(
          new JobCause(
              own.words() + (own.size() == 1 ? " was " : " were ") + message,
              Termination.CANCELLED,
              null));
      jobs.review(job);
    }
  }

  /** Returns whether there was any. */
  boolean beginCancel(ActiveJob job, TaskList ranges, String message) {
    if (job.isCancelled()) {
      return false;
    }
    boolean any = job.tasks().cancelUnbegun(ranges) > 0;
    for (ActiveTask task : job.tasks().among(ranges)) {
      Claim claim = cluster.claims().of(task);
      if (claim != null) {
        cluster.claims().remove(claim);
      }
      ActiveAttempt attempt = task.attempt();
      if (attempt == null) {
        cluster.jobs().cancelRetry(task);
        job.tasks().countCancelled();
        task.moveTo(ActiveTask.State.FINISHED);
      } else {
        task.setOrder(Termination.CANCELLED);
        jobs.stop(attempt, new Stop(Termination.CANCELLED, message, null));
      }
      cluster.outbox().saveLater(task);
      any = true;
    }
    return any;
  }

  /** Stops the attempts, whose tasks then line up again and spend no retry. */
  public void requeue(List<ActiveAttempt> attempts, String by) {
    for (ActiveAttempt attempt : attempts) {
      attempt.task().setOrder(Termination.REQUEUED);
      cluster.outbox().saveLater(attempt.task());
      jobs.stop(attempt, new Stop(Termination.REQUEUED, "requeued by " + by, null));
      cluster.changed(attempt.job());
    }
  }
}
