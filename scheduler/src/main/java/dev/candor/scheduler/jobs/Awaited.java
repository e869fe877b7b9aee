package dev.candor.scheduler.jobs;

import dev.candor.model.job.Dependency;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The live jobs that one job still waits for. */
public final class Awaited {
  /** By id. No task starts while any is left. */
  private final NavigableMap<Long, Set<Dependency.Condition>> whole = new TreeMap<>();

  private List<ActiveJob> taskByTask = List.of();

  /** Returns whether the other job is new here. */
  boolean add(ActiveJob other, Dependency.Condition condition) {
    boolean isNew = !whole.containsKey(other.id()) && !taskByTask.contains(other);
    if (condition == Dependency.Condition.EACH) {
      taskByTask = Stream.concat(taskByTask.stream(), Stream.of(other)).toList();
    } else {
      whole
          .computeIfAbsent(other.id(), _ -> EnumSet.noneOf(Dependency.Condition.class))
          .add(condition);
    }
    return isNew;
  }

  /** Returns whether it had waited for that. */
  public boolean started(ActiveJob other) {
    Set<Dependency.Condition> conditions = whole.get(other.id());
    boolean waited = conditions != null && conditions.remove(Dependency.Condition.START);
    whole.remove(other.id(), Set.of());
    return waited;
  }

  /** Gives what was still asked of the other job as a whole. */
  public Set<Dependency.Condition> ended(ActiveJob other) {
    if (taskByTask.contains(other)) {
      taskByTask = taskByTask.stream().filter(each -> !each.equals(other)).toList();
    }
    return Objects.requireNonNullElse(whole.remove(other.id()), Set.of());
  }

  public boolean holdsAllTasks() {
    return !whole.isEmpty();
  }

  public List<ActiveJob> taskByTask() {
    return taskByTask;
  }

  public List<Long> on(Dependency.Condition condition) {
    return condition == Dependency.Condition.EACH
        ? taskByTask.stream().map(ActiveJob::id).toList()
        : whole.entrySet().stream()
            .filter(job -> job.getValue().contains(condition))
            .map(Map.Entry::getKey)
            .toList();
  }

  public Stream<Long> ids() {
    return Stream.concat(whole.keySet().stream(), taskByTask.stream().map(ActiveJob::id))
        .distinct();
  }

  /** Whether the task with this number must wait for its counterpart. */
  public boolean holds(int task) {
    for (ActiveJob other : taskByTask) {
      if (!other.tasks().hasFinished(task)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a later task may be free while this one is held. */
  boolean mayOvertake(int task) {
    return taskByTask.stream().allMatch(other -> other.tasks().hasBegunAbove(task));
  }
}
