package dev.candor.scheduler.nodes;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Where the pods with each mark are. */
public final class Neighbours {
  private final Map<String, Map<String, Integer>> present = new HashMap<>();

  /** The pods that room is claimed or kept for. They may never come. */
  private final Map<String, Map<String, Integer>> planned = new HashMap<>();

  private long version;

  Neighbours() {}

  /** Counts a pod in (+1) or out (-1). */
  public void count(String node, List<String> marks, int sign) {
    change(present, node, marks, sign);
  }

  /** The same for one that is planned. */
  public void plan(String node, List<String> marks, int sign) {
    change(planned, node, marks, sign);
  }

  private void change(
      Map<String, Map<String, Integer>> counts, String node, List<String> marks, int sign) {
    for (String mark : marks) {
      Map<String, Integer> byNode = counts.computeIfAbsent(mark, _ -> new HashMap<>());
      byNode.merge(node, sign, (count, change) -> count + change == 0 ? null : count + change);
      if (byNode.isEmpty()) {
        counts.remove(mark);
      }
      version++;
    }
  }

  /** By the node's name. */
  Map<String, Integer> present(String mark) {
    return present.getOrDefault(mark, Map.of());
  }

  Map<String, Integer> planned(String mark) {
    return planned.getOrDefault(mark, Map.of());
  }

  long version() {
    return version;
  }
}
