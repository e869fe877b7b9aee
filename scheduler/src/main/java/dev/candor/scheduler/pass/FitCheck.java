package dev.candor.scheduler.pass;

import dev.candor.model.job.Block;
import dev.candor.scheduler.backlog.Cap;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.backlog.Sleepers;
import dev.candor.scheduler.budget.Budgets;
import dev.candor.scheduler.budget.Cost;
import dev.candor.scheduler.budget.Overdraft;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Nodes;
import dev.candor.scheduler.nodes.Packer;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.queues.QueueUser;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import dev.candor.scheduler.state.PodInventory;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the obstacles to an ask, leaving aside what is kept for other jobs. */
public final class FitCheck {
  private static final Tally NOTHING = new Tally();

  private final Nodes nodes;
  private final PodInventory inventory;
  private final Budgets budgets;

  public FitCheck(Cluster cluster) {
    this.nodes = cluster.nodes();
    this.inventory = cluster.inventory();
    this.budgets = cluster.budgets();
  }

  /** The first in the order of the wait reasons, or null if it fits now. */
  public @Nullable Obstacle obstacle(Shape.Key shape, Ask ask) {
    Obstacle blocked = blocked(ask);
    if (blocked != null) {
      return blocked;
    }
    if (!ask.fitsSuitable()) {
      return new Obstacle.NoMatchingNode(ask);
    }
    if (shape.cap() != Cap.NONE) {
      return new Obstacle.Capped(ask, shape.cap());
    }
    Obstacle budget = overBudget(shape, ask);
    if (budget != null) {
      return budget;
    }
    Obstacle limit = firstLimit(shape, ask, ask.total());
    return limit != null ? limit : room(shape, ask);
  }

  /** Whether no obstacle that comes before a lack of room holds for any of them. */
  boolean leavesAlone(Sleepers sleepers) {
    Ask ask = sleepers.sample().asks().getFirst();
    return blocked(ask) == null && firstLimit(sleepers.sample(), ask, sleepers.most()) == null;
  }

  /** Every one, in the same order. Room is left out where no node could ever give it. */
  public List<Obstacle> all(Shape.Key shape, Ask ask) {
    boolean matches = ask.fitsSuitable();
    Stream<@Nullable Obstacle> own =
        Stream.of(
            blocked(ask),
            matches ? null : new Obstacle.NoMatchingNode(ask),
            shape.cap() != Cap.NONE ? new Obstacle.Capped(ask, shape.cap()) : null,
            overBudget(shape, ask));
    Stream<@Nullable Obstacle> limits =
        shape.queueUser().accounts().stream()
            .<@Nullable Obstacle>map(account -> limit(account, shape, ask, ask.total()));
    List<Obstacle> found = new ArrayList<>();
    Stream.concat(Stream.concat(own, limits), Stream.ofNullable(matches ? room(shape, ask) : null))
        .forEach(
            obstacle -> {
              if (obstacle != null && !found.contains(obstacle)) {
                found.add(obstacle);
              }
            });
    return found;
  }

  /** The obstacle that would remain if all nodes were up and nothing ran, if any. */
  public @Nullable Obstacle lasting(ActiveJob job, Ask ask) {
    if (!ask.fitsSuitable()) {
      return new Obstacle.NoMatchingNode(ask);
    }
    QueueUser queueUser = job.queueUser();
    Overdraft overdraft =
        queueUser.budgeted().isEmpty()
            ? null
            : budgets.lasting(queueUser, Cost.of(ask, job.timeLimits()));
    if (overdraft != null) {
      return new Obstacle.OverBudget(ask, overdraft);
    }
    for (Account account : queueUser.accounts()) {
      Obstacle limit =
          Objects.equals(account.maxRunningJobs(), 0)
              ? new Obstacle.AtJobCap(ask, account)
              : atMax(account, NOTHING, ask, ask.total());
      if (limit != null) {
        return limit;
      }
    }
    return null;
  }

  private @Nullable Obstacle blocked(Ask ask) {
    for (int i = 0; i < ask.needs().size(); i++) {
      Block block = inventory.block(ask.needs().get(i).demand());
      if (block != null) {
        return new Obstacle.Blocked(ask, block);
      }
    }
    return null;
  }

  private @Nullable Obstacle room(Shape.Key shape, Ask ask) {
    if (ask.fitsNow()) {
      return ask.needs().getFirst().demand().key().wholeNodes() ? onFreeNodes(shape, ask) : null;
    }
    Obstacle lack = lack(ask);
    return ask.meetsWindows() && isKeptOutByWindows(ask) ? new Obstacle.Windowed(ask, lack) : lack;
  }

  /** Whole nodes are charged by the ones that are free, which may be larger than the smallest. */
  private @Nullable Obstacle onFreeNodes(Shape.Key shape, Ask ask) {
    Placement placement = Packer.packNow(nodes, ask, KnownNode::free).orElseThrow();
    Obstacle budget =
        shape.timeLimits().isEmpty()
            ? null
            : overBudget(shape, ask, Cost.of(placement, shape.timeLimits()));
    return budget != null ? budget : firstLimit(shape, ask, placement.total());
  }

  private @Nullable Obstacle overBudget(Shape.Key shape, Ask ask) {
    return shape.timeLimits().isEmpty()
        ? null
        : overBudget(shape, ask, Cost.of(ask, shape.timeLimits()));
  }

  private @Nullable Obstacle overBudget(Shape.Key shape, Ask ask, Cost cost) {
    Overdraft overdraft = budgets.overdraft(shape.queueUser(), cost);
    return overdraft == null ? null : new Obstacle.OverBudget(ask, overdraft);
  }

  private static boolean isKeptOutByWindows(Ask ask) {
    Ask free = ask.withoutWindows();
    return free.fitsNow()
        || (free.fitsUsable() && free.fitsWhereAllowed() && !ask.fitsWhereAllowed())
        || (free.fitsUsable() && !ask.fitsUsable());
  }

  private static Obstacle lack(Ask ask) {
    if (!ask.fitsUsable()) {
      return new Obstacle.NodesUnavailable(ask);
    }
    if (ask.mindsNeighbours() && (ask.hasRoomNow() || !ask.fitsWhereAllowed())) {
      return new Obstacle.Constrained(ask, ask.fitsWhereAllowed());
    }
    return ask.freeTotal().holds(ask.total())
        ? new Obstacle.Fragmented(ask)
        : new Obstacle.NoRoom(ask);
  }

  private static @Nullable Obstacle firstLimit(Shape.Key shape, Ask ask, Tally total) {
    for (Account account : shape.queueUser().limited()) {
      Obstacle limit = limit(account, shape, ask, total);
      if (limit != null) {
        return limit;
      }
    }
    return null;
  }

  private static @Nullable Obstacle limit(Account account, Shape.Key shape, Ask ask, Tally total) {
    Obstacle max = atMax(account, account.used(), ask, total);
    return max == null && shape.needsJobSlot() && account.spareJobs() < 1
        ? new Obstacle.AtJobCap(ask, account)
        : max;
  }

  private static @Nullable Obstacle atMax(Account account, Tally use, Ask ask, Tally total) {
    int entry = account.firstExceeded(use, total);
    return entry < 0
        ? null
        : new Obstacle.AtLimit(ask, account, entry, total.get(account.max().slot(entry)));
  }
}
