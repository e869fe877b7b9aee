package dev.candor.slurm.cluster;

import dev.candor.model.api.NodeView;
import dev.candor.model.node.NodeState;
import dev.candor.model.resource.Resources;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** A node's state in Slurm's words. */
public enum NodeStatus {
  IDLE("idle"),
  MIXED("mix"),
  ALLOCATED("alloc"),
  DRAINING("drng"),
  DRAINED("drain"),
  DOWN("down");

  private final String brief;

  NodeStatus(String brief) {
    this.brief = brief;
  }

  public static NodeStatus of(NodeView node) {
    if (node.state() == NodeState.DOWN) {
      return DOWN;
    }
    if (node.state() == NodeState.DRAINING || node.fault() != null) {
      return node.running() > 0 ? DRAINING : DRAINED;
    }
    return node.running() == 0
        ? IDLE
        : node.used().get(Resources.CPU) < node.resources().get(Resources.CPU) ? MIXED : ALLOCATED;
  }

  public String brief() {
    return brief;
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  public boolean isInService() {
    return this == IDLE || this == MIXED || this == ALLOCATED;
  }

  /** Why it is not. */
  public static Optional<String> reason(NodeView node) {
    return of(node).isInService()
        ? Optional.empty()
        : Stream.of(node.drainReason(), node.fault(), node.message())
            .filter(Objects::nonNull)
            .findFirst();
  }
}
