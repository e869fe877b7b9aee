package dev.candor.scheduler.pass;

import dev.candor.scheduler.jobs.Obstacle;
import dev.candor.scheduler.jobs.Shape;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Need;
import dev.candor.scheduler.nodes.Nodes;
import dev.candor.scheduler.nodes.Packer;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.queues.Member;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Tally;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Finds the first obstacle to an ask, leaving aside what is kept for other jobs. */
public final class Check {
  private final Nodes nodes;

  public Check(Nodes nodes) {
    this.nodes = nodes;
  }

  /** Null if it fits now. The tests are in the order of the wait reasons. */
  @Nullable Obstacle obstacle(Shape.Key shape, Ask ask) {
    if (!fits(ask, Demand::suitableCopies, Demand::suitable, KnownNode::empty)) {
      return new Obstacle.NoMatchingNode(ask);
    }
    if (shape.atMaxParallel()) {
      return new Obstacle.AtMaxParallel(ask);
    }
    Obstacle limit = limit(shape, ask, ask.total());
    if (limit != null) {
      return limit;
    }
    if (fits(ask, Demand::freeCopies, Demand::usable, KnownNode::free)) {
      // Whole nodes are charged by the ones that are free, which may be larger than the smallest.
      return ask.needs().getFirst().demand().key().wholeNodes()
          ? limit(
              shape,
              ask,
              Packer.pack(nodes, ask, Demand::usable, KnownNode::free).orElseThrow().total())
          : null;
    }
    if (!fits(ask, Demand::usableCopies, Demand::usable, KnownNode::empty)) {
      return new Obstacle.NodesUnavailable(ask);
    }
    return ask.freeTotal(nodes).holds(ask.total())
        ? new Obstacle.Fragmented(ask)
        : new Obstacle.NoRoom(ask);
  }

  /** The obstacle that would remain if all nodes were up and nothing ran, if any. */
  public @Nullable Obstacle lasting(Member member, Ask ask) {
    if (!fits(ask, Demand::suitableCopies, Demand::suitable, KnownNode::empty)) {
      return new Obstacle.NoMatchingNode(ask);
    }
    Tally total = ask.total();
    for (Account account : member.accounts()) {
      int entry = account.firstExceeded(new Tally(), total);
      if (entry >= 0) {
        return new Obstacle.AtLimit(ask, account, entry, total.get(account.max().slot(entry)));
      }
      if (Objects.equals(account.maxRunningJobs(), 0)) {
        return new Obstacle.AtJobCap(ask, account);
      }
    }
    return null;
  }

  /** The demand's own count settles it for one group. Several must also be packed together. */
  private boolean fits(
      Ask ask,
      ToLongFunction<Demand> copies,
      Function<Demand, BitSet> scope,
      Function<KnownNode, Room> rooms) {
    for (Need need : ask.needs()) {
      if (copies.applyAsLong(need.demand()) < need.count()) {
        return false;
      }
    }
    return ask.needs().size() == 1 || Packer.pack(nodes, ask, scope, rooms).isPresent();
  }

  private static @Nullable Obstacle limit(Shape.Key shape, Ask ask, Tally total) {
    for (Account account : shape.member().accounts()) {
      int entry = account.firstExceeded(account.used(), total);
      if (entry >= 0) {
        return new Obstacle.AtLimit(ask, account, entry, total.get(account.max().slot(entry)));
      }
      if (shape.needsJobSlot() && account.spareJobs() < 1) {
        return new Obstacle.AtJobCap(ask, account);
      }
    }
    return null;
  }
}
