package dev.candor.model.state;

import dev.candor.model.task.TaskList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The tasks of a live job that have ended for good with no success.
 *
 * @param cancelled how many of them were cancelled
 * @param blocks their positions among the job's tasks. Each block is a row of its own, so that one
 *     more failure rewrites little
 */
public record Unsuccessful(int cancelled, Map<Integer, TaskList> blocks) {
  public static final Unsuccessful NONE = new Unsuccessful(0, Map.of());

  /** How many positions a block covers. */
  public static final int BLOCK = 4_096;

  /** From the positions of tasks that failed, in ascending order. */
  public static Unsuccessful ofFailed(List<Integer> positions) {
    Map<Integer, TaskList> blocks = new TreeMap<>();
    positions.stream()
        .collect(Collectors.groupingBy(position -> position / BLOCK))
        .forEach(
            (block, some) ->
                blocks.put(block, TaskList.of(some.stream().mapToInt(Integer::intValue))));
    return new Unsuccessful(0, blocks);
  }
}
