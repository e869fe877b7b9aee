package dev.candor.simulator;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.scheduler.jobs.Lifecycle;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.SimulatedJob;
import dev.candor.simulator.scenario.SimulatedTask;
import java.util.List;

/** One attempt on the virtual clock. */
final class VirtualAttempt {
  final VirtualJob owner;
  final Attempt attempt;
  Outcome outcome;
  boolean gone;

  private final SimulatedJob job;
  private final List<SimulatedTask.Run> runs;
  private final int run;
  private final List<Long> checkpoints;
  private final long resumedFrom;
  private final Outcome ownOutcome;

  /** When its work is done. */
  private final long finishesAt;

  /** When its room is free again, if nothing stops it. */
  private final long leavesAt;

  /** When it is first told to stop, by its time limit or by an order. */
  private long toldAt = Scenario.NEVER;

  VirtualAttempt(VirtualJob owner, Attempt attempt, int run, long resumedFrom) {
    this.owner = owner;
    this.attempt = attempt;
    this.job = owner.job;
    this.runs = job.task(attempt.id().task()).runs();
    this.run = run;
    this.resumedFrom = resumedFrom;

    SimulatedTask.Run plan = runs.isEmpty() ? owner.usualRun : runs.get(run);
    boolean endless = plan.runsFor() == Scenario.NEVER;
    checkpoints = plan.checkpoints();
    finishesAt =
        endless ? Scenario.NEVER : attempt.startedAt() + Math.max(0, plan.runsFor() - resumedFrom);
    leavesAt = endless ? Scenario.NEVER : finishesAt + plan.lingers();
    ownOutcome =
        runs.isEmpty() ? owner.usualOutcome : Outcome.of(plan.ends(), "ended as the scenario says");
    outcome = ownOutcome;
  }

  long endsAt() {
    return toldAt == Scenario.NEVER ? leavesAt : Math.min(leavesAt, toldAt + owner.stopsAfter);
  }

  void tell(long at, Termination termination, String message) {
    if (at < toldAt && at < finishesAt) {
      toldAt = at;
      outcome = Outcome.of(termination, message);
    }
  }

  /** Unless it has been reached. */
  void forgetTimeLimit(long now) {
    if (toldAt > now) {
      toldAt = Scenario.NEVER;
      outcome = ownOutcome;
    }
  }

  boolean savesCheckpoints() {
    return job.checkpointEvery() != Scenario.NEVER || !checkpoints.isEmpty();
  }

  long firstCheckpointAt() {
    long after =
        checkpoints.stream()
            .map(checkpoint -> checkpoint - resumedFrom)
            .filter(ran -> ran > 0)
            .reduce(job.checkpointEvery(), Math::min);
    return after == Scenario.NEVER ? after : attempt.startedAt() + after;
  }

  /** How long it had run at its last checkpoint. */
  long saved(long now) {
    long ran = now - attempt.startedAt();
    long saved = ran - ran % job.checkpointEvery();
    for (long checkpoint : checkpoints) {
      if (checkpoint - resumedFrom <= ran) {
        saved = Math.max(saved, checkpoint - resumedFrom);
      }
    }
    return saved;
  }

  /** Whether, ending now, it leaves the task's next attempt to start from nothing. */
  boolean leavesNothingToResume(long now) {
    if (ownOutcome.termination() == Termination.REQUEUED
        && outcome.termination() == Termination.GANG_MEMBER_FAILED) {
      return true; // The first member to ask has requeued them all.
    }
    return runs.isEmpty()
        ? Lifecycle.of(job.spec()).isEndless() && now >= finishesAt
        : toldAt == Scenario.NEVER && now >= leavesAt;
  }

  int nextRun() {
    return run + 1 < runs.size() ? run + 1 : run;
  }
}
