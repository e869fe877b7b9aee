package dev.candor.server.usage;

import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.history.TasksView;
import dev.candor.model.job.JobOptions;
import dev.candor.model.task.TaskList;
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

  private final JobOptions options;
  private final TaskList waiting;
  private final IntStream.Builder running = IntStream.builder();
  private final Map<Termination, IntStream.Builder> stopping = new EnumMap<>(Termination.class);
  private final Map<Termination, IntStream.Builder> ended = new EnumMap<>(Termination.class);
  private final Map<Kind, Alike> failures = new LinkedHashMap<>();
  private final Map<String, IntStream.Builder> members = new LinkedHashMap<>();
  private long lastStop;

  /** Some of the waiting tasks may have started since they were listed. */
  public TasksReport(JobOptions options, TaskList waiting) {
    this.options = options;
    this.waiting = waiting;
  }

  public void add(LatestAttempt attempt) {
    int task = attempt.task();
    LatestAttempt.End end = attempt.end();
    if (options.gang()) {
      members.computeIfAbsent(attempt.node(), _ -> IntStream.builder()).add(task);
    }
    if (end == null) {
      running.add(task);
      LatestAttempt.Order stop = attempt.stop();
      if (stop != null) {
        stopping.computeIfAbsent(stop.termination(), _ -> IntStream.builder()).add(task);
        lastStop = Math.max(lastStop, stop.at());
      }
      return;
    }
    boolean waits = waiting.contains(task);
    if (!waits) {
      ended.computeIfAbsent(end.termination(), _ -> IntStream.builder()).add(task);
    }
    if (end.termination().isFailure()) {
      Alike alike =
          failures.computeIfAbsent(
              new Kind(end.termination(), end.exitCode(), end.signal(), waits),
              _ -> new Alike(attempt));
      alike.tasks.add(task);
      alike.nodes.add(attempt.node());
      if (end.at() < alike.firstEnd) {
        alike.first = attempt;
        alike.firstEnd = end.at();
      }
    }
  }

  /** To be called once. */
  public TasksView view(Function<LatestAttempt, AttemptView> whole) {
    TaskList runs = TaskList.of(running.build());

    return new TasksView(
        unlessEmpty(waiting.filter(task -> !runs.contains(task))),
        unlessEmpty(runs),
        lists(ended),
        lists(stopping),
        stopping.isEmpty() ? null : Instant.ofEpochMilli(lastStop).plus(options.grace()),
        failures.entrySet().stream()
            .map(each -> failure(each.getKey(), each.getValue(), whole))
            .sorted(
                Comparator.comparing(TasksView.Failure::waiting)
                    .thenComparingInt(failure -> -failure.tasks().size()))
            .toList(),
        lists(members));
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

  private static @Nullable TaskList unlessEmpty(TaskList tasks) {
    return tasks.isEmpty() ? null : tasks;
  }
}
