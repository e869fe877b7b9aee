package dev.candor.model.state;

import static java.util.Objects.requireNonNull;

import dev.candor.model.job.Dependency;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.task.TaskList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a new job needs to know of an ended one that it depends on.
 *
 * @param unsuccessful ranges that cover just those of its tasks that did not succeed. Only a
 *     dependency on tasks reads it
 */
public record EndedJob(
    JobState state, @Nullable Long startedAt, long endedAt, TaskList tasks, TaskList unsuccessful) {
  /** Whether all tasks of a job with these options, which depends on it in this way, may run. */
  public boolean lets(Dependency dependency, JobOptions options, TaskList others) {
    Integer task = dependency.task();
    if (task != null) {
      return dependency.condition().admitsTask(!unsuccessful.contains(task));
    }
    boolean released = options.cancelReleases() && state == JobState.CANCELLED;
    return switch (dependency.condition()) {
      case SUCCESS -> state == JobState.SUCCEEDED;
      case FAILURE -> state == JobState.FAILED || released;
      case START -> startedAt != null || released;
      case END -> true;
      case EACH -> others.numbers().noneMatch(unsuccessful::contains);
    };
  }

  /** From when a delay counts. */
  public long startOrEnd() {
    return startedAt == null ? endedAt : startedAt;
  }

  /** Where it is not known, or does not matter, which of its tasks did succeed. */
  public static EndedJob of(JobStatus status) {
    TaskList tasks = status.job().spec().tasks();
    return new EndedJob(
        status.state(),
        status.startedAt(),
        requireNonNull(status.endedAt()),
        tasks,
        status.state() == JobState.SUCCEEDED ? TaskList.NONE : tasks);
  }

  /** The same, given the tasks that have an attempt that succeeded. */
  public static EndedJob of(JobStatus status, Supplier<TaskList> succeeded) {
    EndedJob whole = of(status);
    JobOptions options = status.job().spec().options();
    // A gang succeeds whole or not at all, and a service never does.
    if (whole.unsuccessful.isEmpty()
        || options.gang()
        || options.service()
        || status.tasks().succeeded() == 0) {
      return whole;
    }
    TaskList done = succeeded.get();
    return new EndedJob(
        whole.state,
        whole.startedAt,
        whole.endedAt,
        whole.tasks,
        whole.tasks.filter(task -> !done.contains(task)));
  }
}
