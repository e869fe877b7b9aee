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

/** Stands in for the agents: runs each attempt on the virtual clock, and reports how it ends. */
final class PretendTasks {
  private record TaskId(long job, int task) {}

  /** How far a task has come: through how many of its runs, and with how much of the next saved. */
  private record Progress(int runs, long saved) {
    static final Progress NONE = new Progress(0, 0);
  }

  private final Scheduler scheduler;
  private final Map<AttemptId, PretendAttempt> runs = new HashMap<>();
  private final Agenda agenda = new Agenda();
  private final Set<PretendAttempt> checkpointing = new LinkedHashSet<>();
  private final Map<TaskId, Progress> progress = new HashMap<>();

  PretendTasks(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  long nextEnd() {
    PretendAttempt first = agenda.first();
    return first == null ? Scenario.NEVER : first.endsAt();
  }

  void start(Job accepted, SimulatedJob job, Attempt attempt) {
    Progress before = progress.getOrDefault(task(attempt), Progress.NONE);
    PretendAttempt run = new PretendAttempt(attempt, job, before.runs(), before.saved());
    Duration limit = accepted.spec().group(attempt.id().task()).timeLimit();
    if (limit != null) {
      run.tell(
          attempt.startedAt() + limit.toMillis(),
          Termination.TIMED_OUT,
          "reached its time limit of " + Durations.format(limit.toMillis()));
    }
    runs.put(attempt.id(), run);
    agenda.add(run);
    if (run.savesCheckpoints()) {
      checkpointing.add(run);
    }
  }

  void stop(AttemptId id, Stop stop, long now) {
    PretendAttempt run = runs.get(id);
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
      forget(run.attempt.id(), now);
      scheduler.attemptEnded(run.attempt.id(), run.outcome, now, now);
    }
  }

  /** Drops an attempt that has ended, keeping what it had saved for the task's next one. */
  void forget(AttemptId id, long now) {
    PretendAttempt run = runs.remove(id);
    if (run == null) {
      return;
    }
    run.gone = true;
    if (run.savesCheckpoints()) {
      checkpointing.remove(run);
    }
    Progress before = progress.getOrDefault(task(run.attempt), Progress.NONE);
    Progress after =
        run.leavesNothingToResume(now)
            ? new Progress(run.nextRun(), 0)
            : new Progress(before.runs(), before.saved() + run.saved(now));
    progress.compute(task(run.attempt), (_, _) -> after.equals(Progress.NONE) ? null : after);
  }

  private static TaskId task(Attempt attempt) {
    return new TaskId(attempt.id().job(), attempt.id().task());
  }
}
