package dev.candor.model.history;

import dev.candor.model.api.AttemptView;
import dev.candor.model.node.NodeState;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The latest of what has happened to a node and on it, the newest first.
 *
 * @param attempts whatever became of them
 * @param failures the attempts that have a verdict
 */
public record NodeHistory(
    List<NodeEvent> changes, List<AttemptView> attempts, List<AttemptView> failures) {
  /**
   * A change of the node.
   *
   * @param state null if it was removed
   */
  public record NodeEvent(Instant at, @Nullable NodeState state, String message) {}
}
