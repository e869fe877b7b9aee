package dev.candor.scheduler.jobs;

import dev.candor.model.job.Dependency;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one job still waits for of other jobs, all of which are live. */
public final class Awaited {
  /** By the other job's id. No task starts while any is left. */
  private final NavigableMap<Long, List<Dependency>> open = new TreeMap<>();

  private List<ActiveJob> taskByTask = List.of();
  private @Nullable Long freeAt;
  private boolean postponed;

  /** Returns whether the other job is new here. */
  boolean add(ActiveJob other, Dependency dependency) {
    boolean isNew = !open.containsKey(other.id()) && !taskByTask.contains(other);
    if (dependency.condition() == Dependency.Condition.EACH) {
      taskByTask = Stream.concat(taskByTask.stream(), Stream.of(other)).toList();
    } else {
      open.computeIfAbsent(other.id(), _ -> new ArrayList<>(1)).add(dependency);
    }
    return isNew;
  }

  /** Gives those on the other job that are decided by now, and waits for them no more. */
  public List<Dependency> takeDecided(ActiveJob other) {
    if (other.hasEnded() && taskByTask.contains(other)) {
      taskByTask = taskByTask.stream().filter(each -> !each.equals(other)).toList();
    }
    List<Dependency> decided = new ArrayList<>();
    open.computeIfPresent(
        other.id(),
        (_, all) -> {
          all.removeIf(dependency -> isDecided(dependency, other) && decided.add(dependency));
          return all.isEmpty() ? null : all;
        });
    return decided;
  }

  /** Whether it is known for good if the dependency is met. */
  public static boolean isDecided(Dependency dependency, ActiveJob other) {
    Integer task = dependency.task();
    boolean onStart = dependency.condition() == Dependency.Condition.START;
    if (other.hasEnded() || task == null) {
      return other.hasEnded() || (onStart && other.hasStarted());
    }
    return other.tasks().hasFinished(task)
        || (onStart && other.tasks().find(task).filter(begun -> begun.attempts() > 0).isPresent());
  }

  /** Of one that is decided, though the other job is live. */
  public static boolean isMet(Dependency dependency, ActiveJob other) {
    Integer task = dependency.task();
    return task == null || dependency.condition().admitsTask(!other.tasks().isUnsuccessful(task));
  }

  /**
   * When the dependencies that are met let the job go. Null unless one has a delay, or one is
   * enough.
   */
  public @Nullable Long freeAt() {
    return freeAt;
  }

  void setFreeAt(@Nullable Long time) {
    freeAt = time;
  }

  /** Whether {@link #freeAt} lay ahead at the last pass. */
  public boolean isPostponed() {
    return postponed;
  }

  void setPostponed(boolean postponed) {
    this.postponed = postponed;
  }

  void dropOpen() {
    open.clear();
  }

  public boolean holdsAllTasks() {
    return postponed || !open.isEmpty();
  }

  public List<ActiveJob> taskByTask() {
    return taskByTask;
  }

  /** Without those that it follows task by task. */
  public Stream<Dependency> open() {
    return open.values().stream().flatMap(List::stream);
  }

  public Stream<Long> ids() {
    return Stream.concat(open.keySet().stream(), taskByTask.stream().map(ActiveJob::id)).distinct();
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
