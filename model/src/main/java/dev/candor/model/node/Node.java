package dev.candor.model.node;

/**
 * A known node. Being drained outlasts being down: a drained node that returns takes no tasks.
 *
 * @param changedAt when any of this last changed
 * @param message what that change was
 */
public record Node(
    NodeSpec spec, boolean connected, boolean drained, long changedAt, String message) {
  public NodeState state() {
    if (!connected) {
      return NodeState.DOWN;
    }
    return drained ? NodeState.DRAINING : NodeState.UP;
  }
}
