package dev.candor.simulator;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.simulator.scenario.SimulatedJob;
import dev.candor.simulator.scenario.SimulatedTask;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The attempts of one job on the virtual clock, and what its tasks keep from one to the next. */
final class VirtualJob {
  /** How far a task has come: through how many of its runs, and with how much of the next saved. */
  private record Progress(int runs, long saved) {
    static final Progress NONE = new Progress(0, 0);
  }

  final SimulatedJob job;

  /** How long a task takes to obey, within the grace that its queue has granted. */
  final long stopsAfter;

  // Of the tasks for which the scenario lists no runs.
  final SimulatedTask.Run usualRun;
  final Outcome usualOutcome;

  // By task.
  private final Map<Integer, VirtualAttempt> running = new HashMap<>();
  private final Map<Integer, Progress> progress = new HashMap<>();

  VirtualJob(SimulatedJob job, Duration grace) {
    this.job = job;
    stopsAfter = Math.min(job.stopsAfter(), grace.toMillis());
    Termination end = job.exitCode() == 0 ? Termination.SUCCEEDED : Termination.FAILED;
    usualRun = new SimulatedTask.Run(job.runsFor(), end, 0, List.of());
    usualOutcome =
        new Outcome(
            end,
            job.exitCode(),
            null,
            "exited with code " + job.exitCode(),
            Usage.UNMEASURED,
            null);
  }

  VirtualAttempt start(Attempt attempt) {
    Integer task = attempt.id().task();
    Progress before = progress.getOrDefault(task, Progress.NONE);
    VirtualAttempt run = new VirtualAttempt(this, attempt, before.runs(), before.saved());
    running.put(task, run);
    return run;
  }

  /** By task. */
  List<VirtualAttempt> running() {
    return List.copyOf(new TreeMap<>(running).values());
  }

  @Nullable VirtualAttempt running(AttemptId id) {
    VirtualAttempt run = running.get(id.task());
    return run != null && run.attempt.id().equals(id) ? run : null;
  }

  /** Keeps what the attempt had saved for the task's next one. */
  void ended(VirtualAttempt run, long now) {
    Integer task = run.attempt.id().task();
    running.remove(task);
    Progress before = progress.getOrDefault(task, Progress.NONE);
    Progress after =
        run.leavesNothingToResume(now)
            ? new Progress(run.nextRun(), 0)
            : new Progress(before.runs(), before.saved() + run.saved(now));
    progress.compute(task, (_, _) -> after.equals(Progress.NONE) ? null : after);
  }
}
