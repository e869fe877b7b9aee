package dev.candor.simulator.replay;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Termination;
import dev.candor.model.history.JobAction;
import dev.candor.model.history.PastAttempt;
import dev.candor.model.history.PastJob;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.state.EndedJob;
import dev.candor.model.task.TaskList;
import dev.candor.simulator.scenario.Arrivals;
import dev.candor.simulator.scenario.Change;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.SimulatedJob;
import dev.candor.simulator.scenario.SimulatedTask;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Turns the jobs of a history into those of a scenario, where each is named by its id. */
final class RecordedJobs {
  private final Period period;
  private final RunTimes runTimes;
  private final Map<String, PastJob> kept = new LinkedHashMap<>();

  RecordedJobs(List<PastJob> jobs, Period period) {
    this.period = period;
    this.runTimes = new RunTimes(jobs);
    jobs.stream().filter(this::hasWorkLeft).forEach(job -> kept.put(job.id(), job));
  }

  /** A job's end may be on record a moment later than that of its last task. */
  private boolean hasWorkLeft(PastJob job) {
    return RecordedTask.allOf(job).stream()
            .filter(
                task -> task.end() != null && period.precedes(task.attempts().getLast().freedAt()))
            .count()
        < tasks(job).size();
  }

  static TaskList tasks(PastJob job) {
    return JobOptions.of(job.options())
        .tasks(job.groups().stream().mapToInt(PastJob.Group::count).sum());
  }

  /** As much of the job as says which task is of which group. */
  static JobSpec layout(PastJob job) {
    return new JobSpec(
        job.id(),
        null,
        job.groups().stream().map(RecordedJobs::group).toList(),
        List.of(),
        job.labels(),
        JobOptions.of(job.options()),
        null);
  }

  List<SimulatedJob> jobs() {
    Map<String, SimulatedJob> byName = new LinkedHashMap<>();
    kept.forEach((id, job) -> byName.put(id, simulated(job)));
    return Arrivals.inOrder(byName);
  }

  private SimulatedJob simulated(PastJob job) {
    SortedMap<Integer, SimulatedTask> tasks = new TreeMap<>();
    RecordedTask.allOf(job)
        .forEach(task -> tasks.put(task.number(), task.simulated(period, runTimes)));
    long shortestLimit = job.groups().stream().mapToLong(RecordedTask::limit).min().orElseThrow();
    return new SimulatedJob(
        0,
        period.time(job.submittedAt()),
        job.user(),
        spec(job),
        runTimes.guess(job, 0, shortestLimit),
        0,
        stopsAfter(job),
        Scenario.NEVER,
        tasks);
  }

  private JobSpec spec(PastJob job) {
    // A hold is among the changes.
    JobOptions options = JobOptions.of(job.options()).with("hold", null);
    Instant notBefore = options.notBefore();
    if (notBefore != null) {
      options =
          options.with(
              "not_before",
              period.precedes(notBefore) ? null : Instant.ofEpochMilli(period.time(notBefore)));
    }
    boolean wasFree =
        (!job.attempts().isEmpty() && period.precedes(job.attempts().getFirst().startedAt()))
            || (options.anyDependency() && wasFreedEarlier(job));
    JobSpec last =
        new JobSpec(
            job.id(),
            job.askedQueue(),
            job.groups().stream().map(RecordedJobs::group).toList(),
            job.dependencies().stream()
                .filter(
                    other ->
                        kept.containsKey(other.job())
                            && (!wasFree || other.condition() == Dependency.Condition.EACH))
                .toList(),
            job.labels(),
            options,
            null);
    return Adjustments.firstForm(job, period, last);
  }

  /**
   * Of a job that ended before the period, only this one's wait shows whether it let this one go.
   */
  private boolean wasFreedEarlier(PastJob job) {
    long waited = Math.round(job.waitedSeconds().getOrDefault(WaitReason.DEPENDENCY, 0.0) * 1_000);
    return !job.attempts().isEmpty()
        && job.dependencies().stream().anyMatch(other -> !kept.containsKey(other.job()))
        && (waited == 0 || period.precedes(job.submittedAt().plusMillis(waited)));
  }

  private static GroupSpec group(PastJob.Group group) {
    Double limit = group.timeLimitSeconds();
    return new GroupSpec(
        group.name(),
        List.of(),
        group.count(),
        group.resources(),
        group.nodeSelector(),
        new TreeMap<>(),
        null,
        limit == null ? null : duration(limit),
        group.retries(),
        group.image());
  }

  private static Duration duration(double seconds) {
    return Duration.ofMillis(Period.millis(seconds));
  }

  /** The longest that any of its attempts took to obey an order to stop. */
  private static long stopsAfter(PastJob job) {
    long longest = 0;
    for (PastAttempt attempt : job.attempts()) {
      if (attempt.stoppedAt() != null
          && attempt.freedAt() != null
          && !RecordedTask.endedItself(attempt)) {
        longest =
            Math.max(longest, Duration.between(attempt.stoppedAt(), attempt.freedAt()).toMillis());
      }
    }
    return longest;
  }

  /** What people did to the jobs, at the times when they did it. */
  List<Change> changes() {
    List<Change> changes = new ArrayList<>();
    for (PastJob job : kept.values()) {
      BiConsumer<Instant, Change.Action> add =
          (at, action) -> changes.add(new Change(0, period.timeOfChange(at), action));
      holds(job, add);
      Adjustments.changes(job, period, add);
      for (JobAction action : job.actions()) {
        if (action.tasks() != null) {
          add.accept(action.at(), new Change.CancelTasks(job.id(), TaskList.parse(action.tasks())));
        }
      }
      TaskList doomed = doomedEarlier(job);
      if (!doomed.isEmpty()) {
        add.accept(job.submittedAt(), new Change.CancelTasks(job.id(), doomed));
      }
      cancellation(job).ifPresent(at -> add.accept(at, new Change.Cancel(job.id())));
    }
    return changes;
  }

  /**
   * Only a job's last form is on record, so one that was updated is held until it took that form.
   */
  private static void holds(PastJob job, BiConsumer<Instant, Change.Action> add) {
    Instant firstStart =
        job.attempts().isEmpty() ? Instant.MAX : job.attempts().getFirst().startedAt();
    long updatesLeft =
        job.actions().stream()
            .filter(
                action ->
                    action.kind() == JobAction.Kind.UPDATE && !action.at().isAfter(firstStart))
            .count();
    boolean byPerson = JobOptions.of(job.options()).hold();
    boolean held = byPerson || updatesLeft > 0;
    if (held) {
      add.accept(job.submittedAt(), new Change.Hold(job.id()));
    }
    for (JobAction action : job.actions()) {
      switch (action.kind()) {
        case HOLD -> byPerson = true;
        case RELEASE -> byPerson = false;
        case UPDATE -> updatesLeft--;
        case CANCEL, ADJUST -> {}
      }
      if (held != (byPerson || updatesLeft > 0)) {
        held = !held;
        add.accept(action.at(), held ? new Change.Hold(job.id()) : new Change.Release(job.id()));
      }
    }
  }

  /** The tasks that never ran, in a job whose counterparts may have failed before the period. */
  private TaskList doomedEarlier(PastJob job) {
    if (job.endedAt() == null
        || cancelledAt(job).isPresent()
        || job.dependencies().stream()
            .noneMatch(
                other ->
                    other.condition() == Dependency.Condition.EACH
                        && (!kept.containsKey(other.job())
                            || period.precedes(kept.get(other.job()).submittedAt())))) {
      return TaskList.NONE;
    }
    Set<Integer> ran = job.attempts().stream().map(PastAttempt::task).collect(Collectors.toSet());
    return tasks(job).filter(task -> !ran.contains(task));
  }

  /** When it was cancelled from outside. The scheduler finds by itself whom a dependency dooms. */
  private Optional<Instant> cancellation(PastJob job) {
    boolean doomedFromOutside =
        job.state() == JobState.CANCELLED
            && job.actions().stream().allMatch(action -> action.tasks() == null)
            && job.dependencies().stream().noneMatch(other -> explainsCancellation(job, other));
    return cancelledAt(job).or(() -> Optional.ofNullable(doomedFromOutside ? job.endedAt() : null));
  }

  private boolean explainsCancellation(PastJob job, Dependency dependency) {
    PastJob other = kept.get(dependency.job());
    if (other == null || !other.state().hasEnded()) {
      return false;
    }
    TaskList own = tasks(job);
    Integer task = dependency.task();
    if (task != null) {
      return !dependency
          .condition()
          .admitsTask(
              other.attempts().stream()
                  .anyMatch(
                      attempt ->
                          attempt.task() == task
                              && attempt.termination() == Termination.SUCCEEDED));
    }
    return !new EndedJob(
            other.state(),
            other.attempts().isEmpty()
                ? null
                : other.attempts().getFirst().startedAt().toEpochMilli(),
            requireNonNull(other.endedAt()).toEpochMilli(),
            own,
            other.state() == JobState.SUCCEEDED ? TaskList.NONE : own)
        .lets(dependency, JobOptions.of(job.options()), own);
  }

  static Optional<Instant> cancelledAt(PastJob job) {
    return job.actions().stream()
        .filter(action -> action.kind() == JobAction.Kind.CANCEL && action.tasks() == null)
        .map(JobAction::at)
        .findFirst();
  }
}
