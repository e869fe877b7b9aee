package dev.candor.scheduler.jobs;

import dev.candor.model.job.Dependency;
import dev.candor.model.task.TaskList;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The jobs that wait for one job, and the news of its tasks that they have yet to hear. */
public final class Followers {
  /**
   * Tasks that have ended for good. The ranges cover those that did not succeed, and the jobs wait
   * for single ones of them.
   */
  public record News(
      List<Integer> succeeded, List<TaskList.Run> unsuccessful, Set<ActiveJob> concerned) {
    News() {
      this(new ArrayList<>(), new ArrayList<>(), new LinkedHashSet<>());
    }
  }

  /** Of a job that none waits for. */
  static final Followers NONE = new Followers();

  private final List<ActiveJob> all = new ArrayList<>();
  private final List<ActiveJob> taskByTask = new ArrayList<>();
  private final NavigableMap<Integer, List<ActiveJob>> byTask = new TreeMap<>();
  private @Nullable News news;

  void add(ActiveJob job, boolean isNew, Dependency dependency) {
    if (isNew) {
      all.add(job);
    }
    if (dependency.condition() == Dependency.Condition.EACH) {
      taskByTask.add(job);
    } else if (dependency.task() != null) {
      byTask.computeIfAbsent(dependency.task(), _ -> new ArrayList<>(1)).add(job);
    }
  }

  /** Some may have ended. */
  public List<ActiveJob> all() {
    return all;
  }

  /** Likewise. */
  public List<ActiveJob> taskByTask() {
    return taskByTask;
  }

  List<ActiveJob> ofTask(int task) {
    return byTask.getOrDefault(task, List.of());
  }

  private void noteEnd(int first, int last) {
    if (!byTask.isEmpty()) {
      byTask
          .subMap(first, true, last, true)
          .values()
          .forEach(jobs -> news().concerned().addAll(jobs));
    }
  }

  void noteSuccess(int task) {
    noteEnd(task, task);
    if (!taskByTask.isEmpty()) {
      news().succeeded().add(task);
    }
  }

  void noteUnsuccessful(TaskList.Run tasks) {
    noteEnd(tasks.first(), tasks.last());
    if (!taskByTask.isEmpty()) {
      news().unsuccessful().add(tasks);
    }
  }

  private News news() {
    if (news == null) {
      news = new News();
    }
    return news;
  }

  public @Nullable News takeNews() {
    News taken = news;
    if (taken != null) {
      news = null;
    }
    return taken;
  }
}
