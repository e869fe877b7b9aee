package dev.candor.simulator;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.job.Job;
import dev.candor.model.text.Durations;
import dev.candor.scheduler.Scheduler;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.SimulatedJob;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Stands in for the agents: runs each attempt on the virtual clock, and reports how it ends. */
final class PretendTasks {
  private record TaskId(long job, int task) {}

  private static final class Run {
    final Attempt attempt;
    final SimulatedJob job;
    final long order;
    final long stopTime;

    /** When its work is done. */
    long finishesAt;

    /** When it is first told to stop, by its time limit or by an order. */
    long toldAt = Scenario.NEVER;

    Outcome outcome;

    Run(Attempt attempt, SimulatedJob job, long order) {
      this.attempt = attempt;
      this.job = job;
      this.order = order;
      this.stopTime = Math.min(job.stopsAfter(), job.spec().grace().toMillis());
      Termination own = job.exitCode() == 0 ? Termination.SUCCEEDED : Termination.FAILED;
      this.outcome =
          new Outcome(
              own,
              job.exitCode(),
              null,
              "exited with code " + job.exitCode(),
              Usage.UNMEASURED,
              null);
    }

    long endsAt() {
      return toldAt == Scenario.NEVER ? finishesAt : Math.min(finishesAt, toldAt + stopTime);
    }

    void tell(long at, Termination termination, String message) {
      if (at < toldAt && at < finishesAt) {
        toldAt = at;
        outcome = Outcome.of(termination, message);
      }
    }

    /** How long it had run at its last checkpoint. */
    long saved(long now) {
      long ran = now - attempt.startedAt();
      return ran - ran % job.checkpointEvery();
    }
  }

  private final Scheduler scheduler;
  private final Map<AttemptId, Run> runs = new HashMap<>();
  private final NavigableSet<Run> byEnd =
      new TreeSet<>(Comparator.comparingLong(Run::endsAt).thenComparingLong(run -> run.order));
  private final Set<Run> checkpointing = new LinkedHashSet<>();
  private final Map<TaskId, Long> savedWork = new HashMap<>();
  private long started;

  PretendTasks(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  long nextEnd() {
    return byEnd.isEmpty() ? Scenario.NEVER : byEnd.first().endsAt();
  }

  void start(Job accepted, SimulatedJob job, Attempt attempt) {
    Run run = new Run(attempt, job, started++);
    run.finishesAt =
        job.runsFor() == Scenario.NEVER
            ? Scenario.NEVER
            : attempt.startedAt() + job.runsFor() - savedWork.getOrDefault(task(attempt), 0L);
    Duration limit = accepted.spec().group(attempt.id().task()).timeLimit();
    if (limit != null) {
      run.tell(
          attempt.startedAt() + limit.toMillis(),
          Termination.TIMED_OUT,
          "reached its time limit of " + Durations.format(limit.toMillis()));
    }
    runs.put(attempt.id(), run);
    byEnd.add(run);
    if (job.checkpointEvery() != Scenario.NEVER) {
      checkpointing.add(run);
    }
  }

  void stop(AttemptId id, Stop stop, long now) {
    Run run = runs.get(id);
    if (run != null) {
      byEnd.remove(run);
      run.tell(now, stop.termination(), stop.message());
      byEnd.add(run);
    }
  }

  /** Tells the scheduler of all checkpoints and ends up to now. */
  void report(long now) {
    checkpointing.forEach(
        run -> scheduler.checkpointed(run.attempt.id(), run.attempt.startedAt() + run.saved(now)));
    while (nextEnd() <= now) {
      Run run = byEnd.first();
      forget(run.attempt.id(), now);
      scheduler.attemptEnded(run.attempt.id(), run.outcome, now, now);
    }
  }

  /** Drops an attempt that has ended, keeping what it had saved for the task's next one. */
  void forget(AttemptId id, long now) {
    Run run = runs.remove(id);
    if (run == null) {
      return;
    }
    byEnd.remove(run);
    if (checkpointing.remove(run)) {
      boolean startsAfresh = run.job.spec().service() && now == run.finishesAt;
      savedWork.compute(
          task(run.attempt),
          (_, before) ->
              startsAfresh ? null : Objects.requireNonNullElse(before, 0L) + run.saved(now));
    }
  }

  private static TaskId task(Attempt attempt) {
    return new TaskId(attempt.id().job(), attempt.id().task());
  }
}
