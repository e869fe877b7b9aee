package dev.candor.server.usage;

import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.history.TasksView;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.task.TaskList;
import dev.candor.scheduler.jobs.Lifecycle;
import dev.candor.store.LatestAttempt;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sorts the tasks of a job by their latest attempts, which it takes in order of task. */
public final class TasksReport {
  private static final int NAMED_NODES = 5;

  private record Kind(
      Termination termination,
      @Nullable Integer exitCode,
      @Nullable Integer signal,
      boolean waiting) {}

  private static final class Alike {
    final IntStream.Builder tasks = IntStream.builder();
    final Set<String> nodes = new LinkedHashSet<>();
    LatestAttempt first;
    long firstEnd = Long.MAX_VALUE;

    Alike(LatestAttempt first) {
      this.first = first;
    }
  }

  private final JobSpec spec;
  private final Lifecycle lifecycle;
  private final TaskCounts counts;
  private final TaskList waiting;
  private final Map<Integer, Long> overdue;
  private final IntStream.Builder started = IntStream.builder();
  private final Map<JobState, IntStream.Builder> states = new EnumMap<>(JobState.class);
  private final Map<Termination, IntStream.Builder> stopping = new EnumMap<>(Termination.class);
  private final Map<Kind, Alike> failures = new LinkedHashMap<>();
  private final Map<String, IntStream.Builder> members = new LinkedHashMap<>();
  private long lastStop;

  /**
   * Takes what the scheduler knows.
   *
   * @param waiting some may have started since they were listed
   * @param overdue when each running task that is past its time limit reached that
   */
  public TasksReport(JobStatus status, TaskList waiting, Map<Integer, Long> overdue) {
    this.spec = status.job().spec();
    this.lifecycle = Lifecycle.of(spec);
    this.counts = status.tasks();
    this.waiting = waiting;
    this.overdue = overdue;
  }

  public void add(LatestAttempt attempt) {
    int task = attempt.task();
    LatestAttempt.End end = attempt.end();
    JobState state = end == null ? JobState.RUNNING : stateAfter(attempt, end.termination());
    started.add(task);
    states.computeIfAbsent(state, _ -> IntStream.builder()).add(task);
    if (lifecycle.stopsAsOne()) {
      members.computeIfAbsent(attempt.node(), _ -> IntStream.builder()).add(task);
    }
    if (end == null) {
      addStop(attempt);
    } else if (wentWrong(state, end.termination())) {
      Alike alike =
          failures.computeIfAbsent(
              new Kind(end.termination(), end.exitCode(), end.signal(), state == JobState.WAITING),
              _ -> new Alike(attempt));
      alike.tasks.add(task);
      alike.nodes.add(attempt.node());
      if (end.at() < alike.firstEnd) {
        alike.first = attempt;
        alike.firstEnd = end.at();
      }
    }
  }

  /** A member that was only stopped with its gang is no cause of the failure. */
  private static boolean wentWrong(JobState state, Termination end) {
    return switch (state) {
      case FAILED -> end != Termination.GANG_MEMBER_FAILED;
      case WAITING -> end.isFailure();
      case RUNNING, SUCCEEDED, CANCELLED -> false;
    };
  }

  /** The node enforces a time limit by itself, so no order tells of that. The first cause wins. */
  private void addStop(LatestAttempt attempt) {
    LatestAttempt.Order stop = attempt.stop();
    Long limitAt = overdue.get(attempt.task());
    if (limitAt != null && (stop == null || limitAt < stop.at())) {
      stop = new LatestAttempt.Order(limitAt, Termination.TIMED_OUT);
    }
    if (stop != null) {
      stopping.computeIfAbsent(stop.termination(), _ -> IntStream.builder()).add(attempt.task());
      lastStop = Math.max(lastStop, stop.at());
    }
  }

  /**
   * The scheduler keeps only how many tasks failed and how many were cancelled. Where there are
   * both, one has failed if its last attempt left it no way to run again.
   */
  private JobState stateAfter(LatestAttempt attempt, Termination end) {
    if (waiting.contains(attempt.task())) {
      return JobState.WAITING;
    }
    if (end == Termination.SUCCEEDED) {
      return JobState.SUCCEEDED;
    }
    if (end == Termination.CANCELLED) {
      return JobState.CANCELLED;
    }
    if ((counts.failed() > 0) != (counts.cancelled() > 0)) {
      return counts.failed() > 0 ? JobState.FAILED : JobState.CANCELLED;
    }
    return leftNoRun(attempt, end) ? JobState.FAILED : JobState.CANCELLED;
  }

  private boolean leftNoRun(LatestAttempt attempt, Termination end) {
    if (!lifecycle.ownsTasks()) {
      return end.isFailure();
    }
    int retries = spec.groups().get(spec.groupIndex(attempt.task())).retries();
    return !lifecycle.rerunsTasks() || (end.isFailure() && attempt.number() > retries);
  }

  /** To be called once. */
  public TasksView view(Function<LatestAttempt, AttemptView> whole) {
    TaskList begun = TaskList.of(started.build());
    Map<JobState, TaskList> byState = lists(states);
    boolean pods = !lifecycle.ownsTasks();
    TaskList unbegun = (pods ? TaskList.ofCount(counts.total()) : spec.tasks()).without(begun);
    // The scheduler does not list the pods that wait.
    TaskList dropped = pods && counts.waiting() > 0 ? TaskList.NONE : unbegun.without(waiting);
    include(byState, JobState.WAITING, unbegun.without(dropped));
    include(
        byState,
        counts.failed() > 0 && counts.cancelled() == 0 ? JobState.FAILED : JobState.CANCELLED,
        dropped);
    return new TasksView(
        byState,
        begun.isEmpty() ? null : begun,
        lists(stopping),
        stopping.isEmpty() ? null : Instant.ofEpochMilli(lastStop).plus(spec.options().grace()),
        failures.entrySet().stream()
            .map(each -> failure(each.getKey(), each.getValue(), whole))
            .sorted(
                Comparator.comparing(TasksView.Failure::waiting)
                    .thenComparingInt(failure -> -failure.tasks().size()))
            .toList(),
        lists(members));
  }

  private static void include(Map<JobState, TaskList> states, JobState state, TaskList tasks) {
    if (!tasks.isEmpty()) {
      states.merge(
          state,
          tasks,
          (some, more) ->
              TaskList.ofRuns(Stream.concat(some.runs().stream(), more.runs().stream()).toList()));
    }
  }

  private static TasksView.Failure failure(
      Kind kind, Alike alike, Function<LatestAttempt, AttemptView> whole) {
    return new TasksView.Failure(
        TaskList.of(alike.tasks.build()),
        kind.waiting(),
        alike.nodes.stream().limit(NAMED_NODES).toList(),
        alike.nodes.size(),
        whole.apply(alike.first));
  }

  private static <K> Map<K, TaskList> lists(Map<K, IntStream.Builder> tasks) {
    Map<K, TaskList> lists = new LinkedHashMap<>();
    tasks.forEach((key, numbers) -> lists.put(key, TaskList.of(numbers.build())));
    return lists;
  }
}
