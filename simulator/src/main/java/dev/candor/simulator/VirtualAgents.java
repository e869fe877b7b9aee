package dev.candor.simulator;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.Job;
import dev.candor.model.text.Durations;
import dev.candor.scheduler.Scheduler;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.SimulatedJob;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stands in for the agents: runs each attempt on the virtual clock, and reports how it ends. */
final class VirtualAgents {
  private final Scheduler scheduler;
  private final Map<Long, VirtualJob> jobs = new HashMap<>();
  private final EndQueue endQueue = new EndQueue();
  private final Set<VirtualAttempt> checkpointing = new LinkedHashSet<>();

  /** Those whose first checkpoint will let a ramping job grow. */
  private final PriorityQueue<VirtualAttempt> proofs =
      new PriorityQueue<>(Comparator.comparingLong(VirtualAttempt::firstCheckpointAt));

  VirtualAgents(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  long nextNews() {
    VirtualAttempt first = endQueue.first();
    return Math.min(
        first == null ? Scenario.NEVER : first.endsAt(),
        proofs.isEmpty() ? Scenario.NEVER : proofs.element().firstCheckpointAt());
  }

  void start(Job accepted, Supplier<SimulatedJob> job, Attempt attempt) {
    VirtualAttempt run =
        jobs.computeIfAbsent(
                accepted.id(), _ -> new VirtualJob(job.get(), accepted.spec().options().grace()))
            .start(attempt);
    limit(run, accepted);
    if (run.savesCheckpoints()) {
      checkpointing.add(run);
      if (accepted.spec().options().ramp()) {
        proofs.add(run);
      }
    }
  }

  private void limit(VirtualAttempt run, Job job) {
    Duration limit = job.spec().group(run.attempt.id().task()).timeLimit();
    if (limit != null) {
      run.tell(
          run.attempt.startedAt() + limit.toMillis(),
          Termination.TIMED_OUT,
          "reached its time limit of " + Durations.format(limit.toMillis()));
    }
    endQueue.add(run);
  }

  void followTimeLimits(Job updated, long now) {
    VirtualJob job = jobs.get(updated.id());
    for (VirtualAttempt run : job == null ? List.<VirtualAttempt>of() : job.running()) {
      run.forgetTimeLimit(now);
      limit(run, updated);
    }
  }

  void stop(AttemptId id, Stop stop, long now) {
    VirtualAttempt run = find(id);
    if (run != null) {
      run.tell(now, stop.termination(), stop.message());
      endQueue.add(run);
    }
  }

  /** Tells the scheduler of all checkpoints and ends up to now. */
  void report(long now) {
    checkpointing.forEach(
        each ->
            scheduler.checkpointed(each.attempt.id(), each.attempt.startedAt() + each.saved(now)));
    for (VirtualAttempt run = endQueue.first();
        run != null && run.endsAt() <= now;
        run = endQueue.first()) {
      forget(run, now);
      scheduler.attemptEnded(run.attempt.id(), run.outcome, now, now);
    }
    while (!proofs.isEmpty()
        && (proofs.element().gone || proofs.element().firstCheckpointAt() <= now)) {
      proofs.remove();
    }
  }

  /** Drops an attempt that the scheduler has ended, if it was not on our word. */
  void forget(AttemptId id, long now) {
    VirtualAttempt run = find(id);
    if (run != null) {
      forget(run, now);
    }
  }

  void forgetJob(long id) {
    jobs.remove(id);
  }

  private void forget(VirtualAttempt run, long now) {
    run.gone = true;
    if (run.savesCheckpoints()) {
      checkpointing.remove(run);
    }
    run.owner.ended(run, now);
  }

  private @Nullable VirtualAttempt find(AttemptId id) {
    VirtualJob job = jobs.get(id.job());
    return job == null ? null : job.running(id);
  }
}
