package dev.candor.model.history;

import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.task.TaskList;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where each task of a job stands. A task is in at most one of the first three, and in none if it
 * has never run and does not wait. An empty list is null.
 *
 * @param ended by how their latest attempt did
 * @param stopping those of the running ones that were told to stop, by why
 * @param stopsBy when the grace of the last of those is over
 * @param failures of tasks' latest attempts. Those of waiting tasks come last, and otherwise the
 *     commonest first
 * @param members of a gang, by the node of their latest attempt; empty for any other job
 */
public record TasksView(
    @Nullable TaskList waiting,
    @Nullable TaskList running,
    Map<Termination, TaskList> ended,
    Map<Termination, TaskList> stopping,
    @Nullable Instant stopsBy,
    List<Failure> failures,
    Map<String, TaskList> members) {

  /**
   * Tasks whose latest attempts failed with the same termination, exit code and signal.
   *
   * @param waiting whether they wait to run again
   * @param nodes the first few on which they failed, out of {@code nodeCount}
   * @param example the attempt that ended first
   */
  public record Failure(
      TaskList tasks, boolean waiting, List<String> nodes, int nodeCount, AttemptView example) {}
}
