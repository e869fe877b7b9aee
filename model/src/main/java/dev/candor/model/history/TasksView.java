package dev.candor.model.history;

import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.task.TaskList;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where each task of a job stands.
 *
 * @param states every task is in one, and a state that has none is left out
 * @param started those that have had an attempt; null if none has
 * @param stopping those of the running ones that were told to stop, by why
 * @param stopsBy when the grace of the last of those is over
 * @param failures the latest attempts of the tasks that have failed, the commonest first, and then
 *     those of tasks that wait to run again after a failure
 * @param members of a gang, by the node of their latest attempt; empty for any other job
 */
public record TasksView(
    Map<JobState, TaskList> states,
    @Nullable TaskList started,
    Map<Termination, TaskList> stopping,
    @Nullable Instant stopsBy,
    List<Failure> failures,
    Map<String, TaskList> members) {

  public TaskList in(JobState state) {
    return states.getOrDefault(state, TaskList.NONE);
  }

  /**
   * Tasks whose latest attempts ended with the same termination, exit code and signal.
   *
   * @param waiting whether they wait to run again
   * @param nodes the first few on which they failed, out of {@code nodeCount}
   * @param example the attempt that ended first
   */
  public record Failure(
      TaskList tasks, boolean waiting, List<String> nodes, int nodeCount, AttemptView example) {}
}
