package dev.candor.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.text.Words;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What follows from the end of an attempt: a receipt, a retry, a gang's restart, the job's end. */
public final class Ends {
  /** A task that takes its node down with it must not go through the whole cluster. */
  private static final int MAX_LOSSES = 10;

  private static final long LONGEST_DELAY = Duration.ofDays(365).toMillis();

  /** A service waits no longer than this, and one that ran this long starts its back-off anew. */
  private static final long SERVICE_PATIENCE = Duration.ofMinutes(10).toMillis();

  /** Even with no retry delay, a service that ends at once must not spin. */
  private static final long SHORTEST_SERVICE_DELAY = Duration.ofSeconds(1).toMillis();

  /**
   * A pod that could not be bound is tried again after a second, and then ever later up to this.
   */
  private static final long LONGEST_BIND_DELAY = Duration.ofMinutes(1).toMillis();

  private final Cluster cluster;
  private final JobControl control;
  private final Passing passing;

  public Ends(Cluster cluster) {
    this.cluster = cluster;
    this.control = new JobControl(cluster);
    this.passing = new Passing(cluster);
  }

  public void checkpointed(ActiveAttempt attempt, long at) {
    attempt.savedAt = Math.max(attempt.savedAt, at);
  }

  /**
   * Ends an attempt whose pod was never bound. That alone lets a task of an open job wait again.
   */
  public void undone(ActiveAttempt attempt, String message) {
    ActiveTask task = attempt.task;
    record(attempt, Outcome.of(Termination.LAUNCH_FAILED, message), null, cluster.now());
    task.readyAt =
        cluster.now() + doubled(SHORTEST_SERVICE_DELAY, task.failures++, LONGEST_BIND_DELAY);
    taskEnded(task, true);
    control.review(task.job);
  }

  private void record(ActiveAttempt attempt, Outcome outcome, @Nullable Receipt receipt, long at) {
    ActiveJob job = attempt.job();
    cluster.attempts().remove(attempt, cluster.now());
    job.terminations.merge(outcome.termination(), 1L, Long::sum);
    cluster.emit(new Event.AttemptEnded(at, job.job(), attempt.attempt(), outcome, receipt));
    cluster.outbox.saveLater(attempt.task);
  }

  public void ended(ActiveAttempt attempt, Outcome reported, long reportedAt) {
    ActiveTask task = attempt.task;
    ActiveJob job = task.job;
    long at = Math.clamp(reportedAt, attempt.attempt().startedAt(), cluster.now());
    Beneficiary beneficiary = attempt.stop == null ? null : attempt.stop.beneficiary();
    Outcome outcome =
        reported.termination().isDisplacement() && beneficiary == null
            ? unordered(reported)
            : reported;
    Receipt receipt =
        outcome.termination().isDisplacement()
            ? receipt(attempt, requireNonNull(beneficiary), at)
            : null;
    record(attempt, outcome, receipt, at);

    boolean again =
        passing.passesOver(task, attempt.attempt().node(), outcome)
            || judge(task, outcome, at - attempt.attempt().startedAt(), at);
    if (job.spec().gang()) {
      memberEnded(task, outcome, again);
    } else {
      taskEnded(task, again);
    }
    passing.failStranded(job);
    control.review(job);
  }

  /** An order that this store has no record of, as after a restore, cannot get a receipt. */
  private static Outcome unordered(Outcome reported) {
    return new Outcome(
        Termination.NODE_LOST,
        reported.exitCode(),
        reported.signal(),
        "its node stopped it on an order that is not on record",
        reported.usage(),
        reported.stderrTail());
  }

  private static Receipt receipt(ActiveAttempt attempt, Beneficiary beneficiary, long at) {
    return new Receipt(
        beneficiary,
        at - attempt.attempt().startedAt(),
        ResourceSeconds.of(attempt.attempt().resources(), Math.max(0, at - attempt.savedAt)));
  }

  /** Counts the end, and returns whether the task is to run again on its own account. */
  private boolean judge(ActiveTask task, Outcome outcome, long ran, long at) {
    ActiveJob job = task.job;
    Termination termination = outcome.termination();
    long delay = job.spec().retryDelay().toMillis();
    task.displacements += termination.isDisplacement() ? 1 : 0;
    task.losses += termination == Termination.NODE_LOST ? 1 : 0;
    if (job.spec().service() && !job.isOpen()) {
      if (termination == Termination.SUCCEEDED || termination.spendsRetry()) {
        task.failures = ran >= SERVICE_PATIENCE ? 0 : task.failures;
        task.readyAt =
            at
                + doubled(
                    Math.max(delay, SHORTEST_SERVICE_DELAY),
                    task.failures++,
                    Math.max(delay, SERVICE_PATIENCE));
      }
      return true;
    }
    if (termination == Termination.SUCCEEDED) {
      job.succeeded++;
      return false;
    }
    if (job.isOpen()) {
      if (termination != Termination.REMOVED && termination != Termination.CANCELLED) {
        fail(task, outcome);
      }
      return false;
    }
    if (termination.spendsRetry() && task.failures < task.spec().retries()) {
      task.readyAt = at + doubled(delay, task.failures++, Math.max(delay, LONGEST_DELAY));
    } else if (termination.spendsRetry() || task.losses >= MAX_LOSSES) {
      fail(task, outcome);
      return false;
    }
    return true;
  }

  private static void fail(ActiveTask task, Outcome outcome) {
    task.job.failed++;
    task.job.failure = Objects.requireNonNullElse(task.job.failure, failure(task, outcome));
  }

  private static long doubled(long delay, int times, long longest) {
    return (long) Math.min((double) longest, Math.scalb((double) delay, times));
  }

  private static String failure(ActiveTask task, Outcome outcome) {
    List<String> which = new ArrayList<>();
    if (task.job.taskCount() > 1) {
      which.add("task " + task.index);
    }
    if (task.attempts > 1) {
      which.add("attempt " + task.attempts);
    }
    // The job's own state already says "failed".
    if (outcome.termination() != Termination.FAILED) {
      which.add(outcome.termination().code());
    }
    return which.isEmpty() ? outcome.message() : outcome.message() + " (" + Words.list(which) + ")";
  }

  private void taskEnded(ActiveTask task, boolean again) {
    boolean reruns = again && task.job.cancellation == null;
    Claim newSeat = task.claim;
    if (newSeat != null && reruns && task.readyAt <= cluster.now()) {
      task.job.move(task, ActiveTask.State.CLAIMED);
      return;
    }
    if (newSeat != null) {
      cluster.claims().remove(newSeat);
    }
    if (reruns) {
      cluster.requeue(task);
    } else {
      task.job.move(task, ActiveTask.State.FINISHED);
    }
  }

  private void memberEnded(ActiveTask task, Outcome outcome, boolean again) {
    ActiveJob job = task.job;
    job.move(task, ActiveTask.State.PARKED);
    boolean breaksGang = again || outcome.termination() != Termination.SUCCEEDED;
    if (breaksGang && !job.gangStopping) {
      job.gangStopping = true;
      String cause =
          "task %s of its gang ended as %s".formatted(task.index, outcome.termination().code());
      job.attempts()
          .forEach(
              other -> control.stop(other, new Stop(Termination.GANG_MEMBER_FAILED, cause, null)));
    }
    if (job.running > 0 || job.cancellation != null || job.succeeded == job.taskCount()) {
      return;
    }
    if (job.failed > 0) {
      job.failed = job.taskCount() - job.succeeded;
    } else {
      restartGang(job);
    }
  }

  /** The members share one count of retries and one delay, or each could spend its own in turn. */
  private void restartGang(ActiveJob job) {
    job.succeeded = 0;
    job.gangStopping = false;
    int failures = job.tasks.values().stream().mapToInt(task -> task.failures).max().orElseThrow();
    long readyAt = job.tasks.values().stream().mapToLong(task -> task.readyAt).max().orElseThrow();
    for (ActiveTask member : job.tasks.values()) {
      member.failures = failures;
      member.readyAt = readyAt;
      cluster.requeue(member);
      cluster.outbox.saveLater(member);
    }
  }
}
