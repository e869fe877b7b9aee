package dev.candor.model.task;

import java.util.OptionalInt;

/**
 * Under {@code task_ids}, a job's last task has the job's id, and the others the ids that follow.
 */
public final class TaskIds {
  private TaskIds() {}

  public static long of(long job, TaskList all, int task) {
    return job + (all.countBelow(task) + 1) % all.size();
  }

  /** The task that has the id, if one has. */
  public static OptionalInt taskOf(long job, TaskList all, long id) {
    return id < job || id - job >= all.size()
        ? OptionalInt.empty()
        : OptionalInt.of(all.get(Math.floorMod(id - job - 1, all.size())));
  }
}
