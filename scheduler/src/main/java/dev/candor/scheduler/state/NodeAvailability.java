package dev.candor.scheduler.state;

import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Ranking;
import dev.candor.scheduler.nodes.Rankings;
import dev.candor.scheduler.room.Room;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** For each demand, the nodes in order of when they will first have room for a task of it. */
public final class NodeAvailability {
  /**
   * Past every moment. A score above it counts the tasks with no time limit that must end first.
   */
  private static final double UNLIMITED = 1e15;

  /** Where thousands of nodes open at one moment, a choice among so many is good enough. */
  private static final int MOST_TIES = 64;

  private final Cluster cluster;
  private final Rankings rankings;

  /** When an attempt that some score counts on will have run too long to be counted on. */
  private long expiry = ActiveAttempt.NEVER;

  public NodeAvailability(Cluster cluster) {
    this.cluster = cluster;
    this.rankings = new Rankings(cluster.nodes(), demand -> node -> opening(demand, node));
  }

  /**
   * Those of the open nodes that can matter to when so many tasks fit. Each node that opens takes
   * at least one task, so no node that opens later than the first {@code count} can.
   */
  public BitSet soonest(Demand demand, int count, Predicate<KnownNode> open) {
    if (cluster.now() >= expiry) {
      expiry = ActiveAttempt.NEVER;
      rankings.forget();
    }
    Ranking ranking = rankings.of(demand);
    List<KnownNode> found = new ArrayList<>();
    ranking.visit(
        node -> {
          boolean wanted =
              found.size() < count
                  || (found.size() - count < MOST_TIES
                      && ranking.score(node) < UNLIMITED
                      && ranking.score(node)
                          <= Math.max((double) cluster.now(), ranking.score(found.getLast())));
          if (wanted && open.test(node)) {
            found.add(node);
          }
          return wanted;
        });
    BitSet soonest = new BitSet();
    found.forEach(node -> soonest.set(node.index()));
    return soonest;
  }

  /**
   * How many tasks with no time limit must end before the node takes a task. Choosing the node of
   * least effort is stable from pass to pass, since a reserved node only gets emptier.
   */
  public double effort(Demand demand, KnownNode node) {
    return Math.max(0, opening(demand, node) - UNLIMITED);
  }

  private double opening(Demand demand, KnownNode node) {
    Room room = node.free();
    if (demand.fits(room)) {
      return 0;
    }
    int unlimited = 0;
    for (ActiveAttempt attempt : cluster.attempts().byEndOn(node)) {
      if (attempt.mayNeverEnd(cluster.now())) {
        continue;
      }
      if (attempt.end(0) == ActiveAttempt.NEVER) {
        unlimited++;
        expiry = Math.min(expiry, attempt.countedOnUntil());
      }
      room = attempt.seat().give(room);
      if (demand.fits(room)) {
        return unlimited > 0 ? UNLIMITED + unlimited : (double) attempt.end(0);
      }
    }
    return Ranking.OUT;
  }
}
