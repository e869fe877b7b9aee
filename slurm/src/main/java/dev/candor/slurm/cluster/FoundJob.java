package dev.candor.slurm.cluster;

import dev.candor.model.api.JobView;
import dev.candor.model.task.TaskList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job that was asked for.
 *
 * @param tasks those of an array's that were, or null for all
 */
public record FoundJob(JobView job, @Nullable TaskList tasks) {
  /** The first word of the command of every job that Slurm's commands make. */
  public static final String SUPERVISOR = "candor-batch";

  public static FoundJob whole(JobView job) {
    if (!Character.isDigit(job.id().charAt(0))) {
      throw Site.notThroughRouter();
    }
    return new FoundJob(job, null);
  }

  public boolean isSet(String option) {
    return Boolean.TRUE.equals(job.options().get(option));
  }

  /** Candor's own jobs of several tasks count too. */
  public boolean isArray() {
    return !job.gang()
        && (job.options().containsKey("indexes")
            || job.options().containsKey("only")
            || job.tasks().total() > 1);
  }

  /** Only its owner and admins can tell. */
  public boolean isSlurms() {
    List<String> command = job.groups().getFirst().command();
    return command != null && command.indexOf(SUPERVISOR) == 0;
  }

  /** The numbers that have an id each, if any have. */
  TaskList withIds() {
    Object indexes = job.options().get("indexes");
    return !isSet("task_ids")
        ? TaskList.NONE
        : indexes == null
            ? TaskList.ofCount(job.groups().stream().mapToInt(JobView.Group::count).sum())
            : TaskList.parse(indexes.toString());
  }
}
