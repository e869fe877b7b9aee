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
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stands in for the agents: runs each attempt on the virtual clock, and reports how it ends. */
final class PretendTasks {
  private final Scheduler scheduler;
  private final Map<Long, PretendJob> jobs = new HashMap<>();
  private final Agenda agenda = new Agenda();
  private final Set<PretendAttempt> checkpointing = new LinkedHashSet<>();

  PretendTasks(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  long nextEnd() {
    PretendAttempt first = agenda.first();
    return first == null ? Scenario.NEVER : first.endsAt();
  }

  void start(Job accepted, Supplier<SimulatedJob> job, Attempt attempt) {
    PretendAttempt run =
        jobs.computeIfAbsent(accepted.id(), _ -> new PretendJob(job.get(), accepted.spec().grace()))
            .start(attempt);
    Duration limit = accepted.spec().group(attempt.id().task()).timeLimit();
    if (limit != null) {
      run.tell(
          attempt.startedAt() + limit.toMillis(),
          Termination.TIMED_OUT,
          "reached its time limit of " + Durations.format(limit.toMillis()));
    }
    agenda.add(run);
    if (run.savesCheckpoints()) {
      checkpointing.add(run);
    }
  }

  void stop(AttemptId id, Stop stop, long now) {
    PretendAttempt run = find(id);
    if (run != null) {
      run.tell(now, stop.termination(), stop.message());
      agenda.add(run);
    }
  }

  /** Tells the scheduler of all checkpoints and ends up to now. */
  void report(long now) {
    checkpointing.forEach(
        each ->
            scheduler.checkpointed(each.attempt.id(), each.attempt.startedAt() + each.saved(now)));
    for (PretendAttempt run = agenda.first();
        run != null && run.endsAt() <= now;
        run = agenda.first()) {
      forget(run, now);
      scheduler.attemptEnded(run.attempt.id(), run.outcome, now, now);
    }
  }

  /** Drops an attempt that the scheduler has ended, if it was not on our word. */
  void forget(AttemptId id, long now) {
    PretendAttempt run = find(id);
    if (run != null) {
      forget(run, now);
    }
  }

  void forgetJob(long id) {
    jobs.remove(id);
  }

  private void forget(PretendAttempt run, long now) {
    run.gone = true;
    if (run.savesCheckpoints()) {
      checkpointing.remove(run);
    }
    run.owner.ended(run, now);
  }

  private @Nullable PretendAttempt find(AttemptId id) {
    PretendJob job = jobs.get(id.job());
    return job == null ? null : job.running(id);
  }
}
