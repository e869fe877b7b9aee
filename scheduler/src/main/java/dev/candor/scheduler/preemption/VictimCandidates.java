package dev.candor.scheduler.preemption;

import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.Stream;

/**
 * The victims that one kind of claimant may stop, kept for a whole pass. An array claims task by
 * task, and must not look at every running attempt for each of them.
 */
final class VictimCandidates {
  /** A node's victims, cheapest first, and the least that a seat there can cost. */
  static final class OnNode {
    final KnownNode node;
    final List<Victim> victims;
    private double floor;

    private OnNode(KnownNode node, List<Victim> victims) {
      this.node = node;
      this.victims = victims;
      this.floor = victims.getFirst().cost;
    }

    double floor() {
      return floor;
    }

    /** Only while it is out of its queue. */
    void setFloor(double floor) {
      this.floor = floor;
    }
  }

  private static final Comparator<OnNode> CHEAPEST_FIRST =
      Comparator.<OnNode>comparingDouble(entry -> entry.floor)
          .thenComparingInt(entry -> entry.node.index());

  private final List<Victim> all;
  private final Map<KnownNode, List<Victim>> byNode = new HashMap<>();
  private final Map<Demand, PriorityQueue<OnNode>> byDemand = new HashMap<>();

  /** Given cheapest first. */
  VictimCandidates(List<Victim> all) {
    this.all = all;
  }

  /** Those that run on any of these nodes. */
  VictimCandidates on(Stream<KnownNode> nodes) {
    if (byNode.isEmpty()) {
      byNode.putAll(Victim.byNode(all));
    }
    return new VictimCandidates(
        nodes
            .flatMap(node -> byNode.getOrDefault(node, List.of()).stream())
            .distinct()
            .sorted(Comparator.comparingDouble(victim -> victim.cost))
            .toList());
  }

  /** Some may be leaving by now, for an earlier claim. */
  List<Victim> all() {
    return all;
  }

  /**
   * The nodes by their floor, which a search raises as it learns. Whoever takes an entry out puts
   * it back.
   */
  PriorityQueue<OnNode> nodes(Demand demand) {
    return byDemand.computeIfAbsent(
        demand,
        _ -> {
          PriorityQueue<OnNode> nodes = new PriorityQueue<>(CHEAPEST_FIRST);
          Victim.byNode(all).forEach((node, victims) -> nodes.add(new OnNode(node, victims)));
          return nodes;
        });
  }

  /** Floors that were learnt with victims stopped who then were spared no longer hold. */
  void forgetFloors() {
    byDemand.clear();
  }
}
