package dev.candor.model.history;

import dev.candor.model.api.LoadView;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.NodeState;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * How busy a cluster is, and has been.
 *
 * @param samples at even steps, oldest first. The last is the present, and those from before the
 *     cluster's first record are left out
 * @param waiting at present
 * @param nodes at present, counted by state
 */
public record ActivityView(
    List<Sample> samples, List<Waiting> waiting, Map<NodeState, Integer> nodes) {
  /** Into how many steps a period is cut. */
  public static final int STEPS = 120;

  /** An earlier server does not count its nodes. */
  public ActivityView {
    nodes = Objects.requireNonNullElse(nodes, Map.of());
  }

  /** The load at one moment. */
  public record Sample(Instant at, LoadView load) {}

  /** How many jobs of one leaf wait for one reason. */
  public record Waiting(String queue, WaitReason reason, int jobs) {}
}
