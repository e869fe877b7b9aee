package dev.candor.scheduler.nodes;

import dev.candor.model.resource.Resources;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Slots;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Which node a task should go to. */
public final class NodeScorer {
  // In this order, and ahead of the thousandths of a GPU that a placement makes unusable. Last
  // comes how tightly the task fits, which is from 0 to 1.
  private static final double BORROWED = 4e7;
  private static final double UNWELCOME = 2e7;
  private static final double NEEDLESS_GPU = 1e7;

  /** On a large and nearly full cluster, sorting so many is cheaper than building a ranking. */
  private static final int FEW_NODES = 128;

  private final Nodes nodes;
  private final Slots slots;
  private final Rankings rankings;
  private RecentRequests recent = new RecentRequests();
  private GpuFragmentation fragmentation;
  private long revision;

  NodeScorer(Nodes nodes, Slots slots) {
    this.nodes = nodes;
    this.slots = slots;
    this.fragmentation = new GpuFragmentation(recent.typical(), slots);
    this.rankings = new Rankings(nodes, this::scoring);
  }

  /** Learns from a request. Returns whether that has changed where tasks should go. */
  public boolean learn(Resources request, int tasks) {
    boolean changed = recent.add(request, tasks);
    if (changed) {
      adopt(recent);
    }
    return changed;
  }

  public RecentRequests recent() {
    return recent;
  }

  public void adopt(RecentRequests requests) {
    recent = requests;
    fragmentation = new GpuFragmentation(recent.typical(), slots);
    rankings.forget();
    revision++;
  }

  long revision() {
    return revision;
  }

  /** Offers the nodes whose free room takes a task, best first, until the visitor returns false. */
  void visit(Demand demand, Predicate<KnownNode> visitor) {
    if (rankings.has(demand)
        || nodes.all().size() <= FEW_NODES
        || demand.roomy().cardinality() > FEW_NODES) {
      rankings.of(demand).visit(visitor);
      return;
    }
    for (KnownNode node :
        ScoredNode.lowestFirst(
            nodes.among(demand.roomy()), each -> score(demand, each, each.free()))) {
      if (!visitor.test(node)) {
        return;
      }
    }
  }

  /** Idle nodes are many and of few kinds, so each kind is scored once. */
  private ToDoubleFunction<KnownNode> scoring(Demand demand) {
    Map<Room, Double> idleScores = new HashMap<>();
    return node -> {
      Room room = node.free();
      if (!demand.fits(room)) {
        return Ranking.OUT;
      }
      return room.isIdle() && tier(demand, node) == 0
          ? idleScores.computeIfAbsent(node.empty(), _ -> score(demand, node, room))
          : score(demand, node, room);
    };
  }

  /** The part of a score that outweighs even the task's own preferences. */
  static double tier(Demand demand, KnownNode node) {
    return (node.pool().equals(demand.pool()) ? 0 : BORROWED)
        + (demand.key().constraints().isUnwelcomeOn(node.node().spec()) ? UNWELCOME : 0);
  }

  /** Lower is better. The tightest fit keeps large rooms whole for large tasks. */
  double score(Demand demand, KnownNode node, Room room) {
    double score = tier(demand, node) + room.size(nodes.knownCapacity());
    // A whole node counts against a limit, which only the smallest may stay within.
    if (node.empty().free(Slots.GPU) == 0 || !demand.key().ceiling().isEmpty()) {
      return score;
    }
    return score
        + (demand.request().get(Slots.GPU) == 0 ? NEEDLESS_GPU : 0)
        + Math.rint(
            node.usableGpu(room, fragmentation)
                - fragmentation.usable(room.after(demand.charge(node))));
  }
}
