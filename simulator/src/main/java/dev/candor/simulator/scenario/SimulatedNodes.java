package dev.candor.simulator.scenario;

import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import java.util.List;
import java.util.SortedMap;

/** Makes nodes that exist only in a simulation. */
public final class SimulatedNodes {
  private static final NodeAbilities NO_CONTAINERS = new NodeAbilities(null, List.of());

  private SimulatedNodes() {}

  /**
   * A node that offers these resources.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public static NodeSpec of(
      String name, Resources resources, SortedMap<String, String> labels, boolean containers) {
    return new NodeSpec(
        name,
        resources.withoutZeros(),
        labels,
        "simulated",
        containers ? NodeAbilities.ALL : NO_CONTAINERS);
  }
}
