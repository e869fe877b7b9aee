package dev.candor.scheduler.order;

import static java.util.Objects.requireNonNull;

import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.queues.Guarantees;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.queues.QueueUser;
import dev.candor.scheduler.state.Cluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The order of one pass, as a tournament up the queue tree. After a start only the path from that
 * leaf is played again.
 */
public final class SchedulingOrder {
  /** A queue's entry against its siblings. */
  private record Bid(Turn turn, boolean scavenges, boolean covered, double standing) {
    boolean beats(Bid other) {
      if (scavenges != other.scavenges) {
        return !scavenges;
      }
      if (covered != other.covered) {
        return covered;
      }
      return standing != other.standing
          ? standing < other.standing
          : turn.job().id() < other.turn.job().id();
    }
  }

  private final class Branch {
    final Queue queue;
    final List<Branch> children = new ArrayList<>();
    final LeafOrder line = new LeafOrder(ranks);
    private boolean stale = true;
    private @Nullable Bid bid;

    Branch(Queue queue) {
      this.queue = queue;
    }

    @Nullable Bid bid() {
      if (stale) {
        Turn turn = queue.isLeaf() ? line.first() : winner(children);
        bid =
            turn == null
                ? null
                : new Bid(
                    turn,
                    turn.job().leaf().isScavenger(),
                    covers(turn),
                    queue.account().standing(cluster.nodes().liveCapacity(), cluster.now())
                        / queue.weight());
        stale = false;
      }
      return bid;
    }

    private boolean covers(Turn turn) {
      List<Queue> path = turn.job().leaf().line();
      List<Queue> side = path.subList(queue.line().size() - 1, path.size());
      for (Ask ask : turn.shape().key().asks()) {
        if (Guarantees.cover(side, ask.total())) {
          return true;
        }
      }
      return false;
    }
  }

  private final Cluster cluster;
  private final Ranks ranks;
  private final List<Branch> top = new ArrayList<>();
  private final Map<Queue, Branch> branches = new HashMap<>();

  public SchedulingOrder(Cluster cluster) {
    this.cluster = cluster;
    this.ranks = new Ranks(cluster);
  }

  /** The first in order, which stays first until its shape is {@link #set} anew. */
  public @Nullable Turn first() {
    return winner(top);
  }

  /** Makes the job speak for the shape; null takes the shape out. */
  public void set(Shape shape, @Nullable ActiveJob job) {
    touch(shape.queueUser().leaf()).set(shape, job);
  }

  /** Lines up those of the user's shapes that are wanted, each with its first job. */
  public void add(
      QueueUser queueUser, NavigableMap<ActiveJob, Shape> line, Predicate<Shape> wanted) {
    touch(queueUser.leaf()).add(queueUser, new UserOrder(line, wanted));
  }

  /** To be called when the user has gained or lost room. */
  public void sharesChanged(QueueUser queueUser) {
    touch(queueUser.leaf()).sharesChanged(queueUser);
  }

  private LeafOrder touch(Queue leaf) {
    List<Branch> siblings = top;
    Branch branch = null;
    for (Queue queue : leaf.line()) {
      branch = branches.get(queue);
      if (branch == null) {
        branch = new Branch(queue);
        branches.put(queue, branch);
        siblings.add(branch);
      }
      branch.stale = true;
      siblings = branch.children;
    }
    return requireNonNull(branch).line;
  }

  private static @Nullable Turn winner(List<Branch> siblings) {
    Bid best = null;
    for (Branch sibling : siblings) {
      Bid bid = sibling.bid();
      if (bid != null && (best == null || bid.beats(best))) {
        best = bid;
      }
    }
    return best == null ? null : best.turn();
  }
}
