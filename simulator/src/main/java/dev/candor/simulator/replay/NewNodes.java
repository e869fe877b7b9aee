package dev.candor.simulator.replay;

import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import dev.candor.simulator.scenario.ScenarioFile;
import dev.candor.simulator.scenario.SimulatedNodes;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Identical nodes to add, which are there for the whole period. */
public sealed interface NewNodes {
  int count();

  /** Copies of a node of the cluster. */
  record Like(int count, String node) implements NewNodes {}

  /** Nodes that offer these resources. */
  record Offering(int count, Resources resources, SortedMap<String, String> labels)
      implements NewNodes {}

  /**
   * Reads {@code 4:n7}, {@code 4:cpu=64,memory=256Gi} or {@code 4:cpu=64,gpu=8:kind=gpu,rack=b}.
   * With no count, it is one node.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  static NewNodes parse(String text) {
    List<String> parts = List.of(text.split(":", 3));
    boolean counted = parts.size() > 1 && parts.getFirst().matches("\\d{1,9}");
    int count = counted ? Integer.parseInt(parts.getFirst()) : 1;
    if (count < 1 || count > ScenarioFile.MAX_NODES) {
      throw new IllegalArgumentException("the count must be from 1 to " + ScenarioFile.MAX_NODES);
    }
    List<String> rest =
        List.of((counted ? text.substring(text.indexOf(':') + 1) : text).split(":", 2));
    if (rest.size() == 1 && !rest.getFirst().contains("=")) {
      return new Like(count, Names.dotted(rest.getFirst()));
    }
    SortedMap<String, String> labels = new TreeMap<>();
    for (String label : rest.size() == 1 ? new String[0] : rest.getLast().split(",", -1)) {
      String[] sides = label.split("=", 2);
      if (sides.length != 2) {
        throw new IllegalArgumentException(
            Words.quote(label) + " is not a label; write it like kind=gpu");
      }
      labels.put(sides[0], sides[1]);
    }
    NodeSpec checked = SimulatedNodes.of("added", Resources.parse(rest.getFirst()), labels, true);
    return new Offering(count, checked.resources(), labels);
  }
}
