package dev.candor.scheduler.jobs;

import dev.candor.model.job.Dependency;
import dev.candor.model.task.TaskList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The jobs that wait for one job, and the news of its tasks that they have yet to hear. */
public final class Followers {
  /** Tasks that have ended for good. The ranges cover those that did not succeed. */
  public record News(List<Integer> succeeded, List<TaskList.Run> unsuccessful) {
    News() {
      this(new ArrayList<>(), new ArrayList<>());
    }
  }

  /** Of a job that none waits for. */
  static final Followers NONE = new Followers();

  private final List<ActiveJob> all = new ArrayList<>();
  private final List<ActiveJob> taskByTask = new ArrayList<>();
  private @Nullable News news;

  void add(ActiveJob job, boolean isNew, Dependency.Condition condition) {
    if (isNew) {
      all.add(job);
    }
    if (condition == Dependency.Condition.EACH) {
      taskByTask.add(job);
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

  void noteSuccess(int task) {
    if (!taskByTask.isEmpty()) {
      news().succeeded().add(task);
    }
  }

  void noteUnsuccessful(TaskList.Run tasks) {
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
