package dev.candor.model.node;

import org.jspecify.annotations.Nullable;

/**
 * A known node. Being drained outlasts being down: a drained node that returns takes no tasks.
 *
 * @param drainDeadline when a drain ends the attempts that are left
 * @param fault why its agent has taken it out of service, which counts as draining
 * @param changedAt when any of this last changed
 * @param message what that change was
 */
public record Node(
    NodeSpec spec,
    boolean connected,
    boolean drained,
    @Nullable Long drainDeadline,
    @Nullable String fault,
    long changedAt,
    String message) {
  public NodeState state() {
    if (!connected) {
      return NodeState.DOWN;
    }
    return drained || fault != null ? NodeState.DRAINING : NodeState.UP;
  }
}
