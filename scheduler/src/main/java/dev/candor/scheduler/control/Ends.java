package dev.candor.scheduler.control;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.scheduler.budget.Bill;
import dev.candor.scheduler.claims.Claim;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.jobs.Lifecycle;
import dev.candor.scheduler.state.Cluster;
import dev.candor.scheduler.verdict.Judge;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What follows from the end of an attempt: a receipt, a retry, a gang's restart, the job's end. */
public final class Ends implements Lifecycle.Actions {
  private static final long SHORTEST_BIND_DELAY = Duration.ofSeconds(1).toMillis();

  /**
   * A pod that could not be bound is tried again after a second, and then ever later up to this.
   */
  private static final long LONGEST_BIND_DELAY = Duration.ofMinutes(1).toMillis();

  private final Cluster cluster;
  private final JobControl control;
  private final NodeExclusions exclusions;
  private final Judge judge;

  Ends(Cluster cluster, JobControl control, NodeExclusions exclusions, Judge judge) {
    this.judge = judge;
    this.cluster = cluster;
    this.control = control;
    this.exclusions = exclusions;
  }

  /**
   * Ends an attempt whose pod was never bound. That alone lets a task of an open job wait again.
   */
  public void undone(ActiveAttempt attempt, String message) {
    ActiveTask task = attempt.task();
    record(attempt, Outcome.of(Termination.LAUNCH_FAILED, message), null, cluster.now());
    cluster.budgets().release(attempt);
    task.backOff(cluster.now(), SHORTEST_BIND_DELAY, LONGEST_BIND_DELAY);
    settle(task, true);
    regroup(task.job());
    control.review(task.job());
  }

  /** A gang of which no pod ever reached a node must start as one again. */
  private void regroup(ActiveJob job) {
    if (job.lifecycle().stopsAsOne()
        && job.tasks().running() == 0
        && job.tasks().unfinished().size() == job.tasks().total()) {
      cluster.claims().removeAll(cluster.claims().of(job));
      cluster.claims().removeAll(cluster.claims().placeholdersOf(job));
      job.forgetStart();
    }
  }

  public void ended(ActiveAttempt attempt, Outcome reported, long reportedAt) {
    ActiveTask task = attempt.task();
    ActiveJob job = task.job();
    long at = Math.clamp(reportedAt, attempt.attempt().startedAt(), cluster.now());
    Beneficiary beneficiary = attempt.beneficiary();
    Outcome outcome =
        reported.termination().isDisplacement() && beneficiary == null
            ? unordered(reported)
            : asOrdered(attempt, reported);
    Receipt receipt =
        outcome.termination().isDisplacement()
            ? receipt(attempt, requireNonNull(beneficiary), at)
            : null;
    if (task.order() == Termination.REQUEUED) {
      task.setOrder(null);
    }
    Stop stop = attempt.stop();
    Event.AttemptEnded ended = record(attempt, outcome, receipt, at);
    Bill bill = charge(attempt, outcome, at);
    if (stop != null
        && stop.termination() == Termination.SUCCEEDED
        && outcome.termination() != Termination.OUT_OF_MEMORY) {
      // Its launcher's work is done, and must not be done again if this node is lost now.
      task.succeed();
      job.lifecycle().afterEnd(task, Termination.SUCCEEDED, false, this);
    } else {
      boolean again =
          exclusions.passesOver(task, attempt.attempt().node(), outcome)
              || judge.excuses(attempt, ended, bill)
              || job.lifecycle().judge(task, ended);
      job.lifecycle().afterEnd(task, outcome.termination(), again, this);
    }
    exclusions.failStranded(job);
    control.review(job);
  }

  /** Work that the cluster itself threw away costs no budget. */
  private Bill charge(ActiveAttempt attempt, Outcome outcome, long at) {
    Termination end = outcome.termination();
    Bill bill =
        cluster
            .budgets()
            .settle(attempt, end.isDisplacement() ? Math.min(at, attempt.savedAt()) : at);
    if (end == Termination.NODE_LOST || end == Termination.DRAINED || outcome.missing() != null) {
      cluster.budgets().refund(bill);
    }
    return bill;
  }

  private Event.AttemptEnded record(
      ActiveAttempt attempt, Outcome outcome, @Nullable Receipt receipt, long at) {
    Event.AttemptEnded ended =
        new Event.AttemptEnded(at, attempt.job().job(), attempt.attempt(), outcome, receipt);
    cluster.attempts().remove(attempt, cluster.now());
    attempt.task().countEnd(outcome.termination());
    cluster.runs().add(ended.job(), ended.attempt(), outcome.termination(), at);
    cluster.emit(ended);
    cluster.outbox().saveLater(attempt.task());
    return ended;
  }

  /** A script that asks for a requeue may well exit before the order has reached its node. */
  private static Outcome asOrdered(ActiveAttempt attempt, Outcome reported) {
    Termination end = reported.termination();
    if (attempt.task().order() != Termination.REQUEUED
        || reported.missing() != null
        || (end != Termination.SUCCEEDED && !end.spendsRetry())) {
      return reported;
    }
    Stop stop = attempt.stop();
    return new Outcome(
        Termination.REQUEUED,
        reported.exitCode(),
        reported.signal(),
        stop != null && stop.termination() == Termination.REQUEUED ? stop.message() : "requeued",
        reported.usage(),
        null);
  }

  /** An order that this store has no record of, as after a restore, cannot get a receipt. */
  private static Outcome unordered(Outcome reported) {
    return new Outcome(
        Termination.NODE_LOST,
        reported.exitCode(),
        reported.signal(),
        "its node stopped it on an order of which the server has no record",
        reported.usage(),
        reported.stderrTail());
  }

  private static Receipt receipt(ActiveAttempt attempt, Beneficiary beneficiary, long at) {
    return new Receipt(
        beneficiary,
        at - attempt.attempt().startedAt(),
        ResourceSeconds.of(attempt.attempt().resources(), Math.max(0, at - attempt.savedAt())));
  }

  @Override
  public void settle(ActiveTask task, boolean again) {
    boolean dropped = again && task.order() == Termination.CANCELLED;
    if (dropped) {
      task.job().tasks().countCancelled();
    }
    boolean reruns = again && !dropped && !task.job().isCancelled();
    cluster.outbox().saveLater(task);
    // A task that is moved for defragmentation has a claim on its next seat already.
    Claim nextSeat = cluster.claims().of(task);
    if (nextSeat != null && reruns && task.readyAt() <= cluster.now()) {
      task.moveTo(ActiveTask.State.CLAIMED);
      return;
    }
    if (nextSeat != null) {
      cluster.claims().remove(nextSeat);
    }
    if (reruns) {
      cluster.jobs().requeue(task, cluster.now());
    } else {
      task.moveTo(ActiveTask.State.FINISHED);
    }
  }

  @Override
  public void stop(ActiveAttempt attempt, Stop stop) {
    control.stop(attempt, stop);
  }
}
