package dev.candor.model.attempt;

import dev.candor.model.resource.Resources;
import java.util.List;

/**
 * One run of a task.
 *
 * @param resources what it holds: its request, or all of the node in a queue of whole nodes
 * @param devices the indexes of the node's GPUs that it uses
 */
public record Attempt(
    AttemptId id, String node, Resources resources, List<Integer> devices, long startedAt) {}
