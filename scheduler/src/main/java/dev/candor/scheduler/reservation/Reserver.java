package dev.candor.scheduler.reservation;

import dev.candor.model.config.QueueOrder;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.backlog.Sleepers;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.ActiveWindow;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.NeighbourFilter;
import dev.candor.scheduler.nodes.Packer;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;

/** Makes a blocked job's reservation: the earliest moment and place at which it can start. */
public final class Reserver {
  /** Each keeps nodes idle, so there are only so many. */
  private static final int MOST_ON_NODES = 16;

  /** Outweighs how tightly a task fits, and none of the packer's other preferences. */
  private static final double IDLE_RELUCTANCE = 1;

  private static final Comparator<ActiveAttempt> OLDEST_FIRST =
      Comparator.comparingLong(attempt -> attempt.attempt().startedAt());

  private record Wish(Ask ask, boolean shares) {
    Wish(Queue leaf, Ask ask) {
      this(ask, Reserver.shares(leaf));
    }
  }

  private final Cluster cluster;
  private final Reservations reservations;
  private final LongConsumer wakeAt;

  /** The asks for which no nodes were found. Later in a pass there are only fewer. */
  private final Set<Wish> unreservable = new HashSet<>();

  /** {@code wakeAt} hears of each moment at which a reservation must be thought over. */
  public Reserver(Cluster cluster, Reservations reservations, LongConsumer wakeAt) {
    this.cluster = cluster;
    this.reservations = reservations;
    this.wakeAt = wakeAt;
  }

  /** Whether the job would get a reservation if it were first in line. */
  public static boolean couldReserve(Cluster cluster, ActiveJob job, Obstacle obstacle) {
    Reservations alone = new Reservations(cluster);
    new Reserver(cluster, alone, _ -> {}).reserve(job, obstacle, false);
    return !alone.isEmpty();
  }

  /** False if {@link #reserve} is sure to do nothing from now on. */
  public boolean mayReserve(Queue leaf, Obstacle obstacle) {
    return obstacle.yieldsToEnds()
        && !leaf.isScavenger()
        && (obstacle instanceof Obstacle.AtLimit limit
            ? !isKept(limit.account())
            : mayReserveNodes(new Wish(leaf, obstacle.ask())));
  }

  private boolean mayReserveNodes(Wish wish) {
    return reservations.onNodes().size() < MOST_ON_NODES
        && !unreservable.contains(wish)
        && hasNodesLeft(wish.shares(), wish.ask().usable(), wish.ask().total());
  }

  /** False if {@link #reserve} is sure to do nothing for any of them from now on. */
  public boolean mayReserve(Sleepers sleepers) {
    Queue leaf = sleepers.sample().queueUser().leaf();
    return !leaf.isScavenger()
        && reservations.onNodes().size() < MOST_ON_NODES
        && hasNodesLeft(shares(leaf), sleepers.usable(), sleepers.most());
  }

  private boolean hasNodesLeft(boolean shares, BitSet usable, Tally total) {
    BitSet reserved = reservations.reservedNodes();
    for (int at = usable.nextSetBit(0); at >= 0; at = usable.nextSetBit(at + 1)) {
      if (!reserved.get(at)
          || (shares
              && reservations.allOn(cluster.nodes().at(at)).stream()
                  .allMatch(other -> other.sharesWith(total, cluster.nodes().knownCapacity())))) {
        return true;
      }
    }
    return false;
  }

  /** Under fifo, which is EASY backfilling, a node is kept for one job. */
  private static boolean shares(Queue leaf) {
    return leaf.terms().order() != QueueOrder.FIFO;
  }

  private boolean isKept(Account account) {
    return reservations.on(account).stream().anyMatch(earlier -> earlier.spareRooms.isEmpty());
  }

  /** Reserves what the obstacle says is lacking, if running tasks will ever free it. */
  public void reserve(ActiveJob job, Obstacle obstacle, boolean needsJobSlot) {
    if (job.leaf().isScavenger()) {
      return; // It takes only what is left over.
    }
    switch (obstacle) {
      case Obstacle.AtLimit _ -> reserveAllowance(job, obstacle.ask(), needsJobSlot);
      case Obstacle.NoRoom _, Obstacle.Fragmented _ ->
          reserveNodes(job, obstacle.ask(), needsJobSlot, _ -> true);
      case Obstacle.Constrained constrained -> {
        if (constrained.lacksRoom()) {
          reserveNodes(job, obstacle.ask(), needsJobSlot, _ -> true);
        }
      }
      case Obstacle.Reserved reserved -> {
        if (reserved.allowance() == null) {
          reserveNodes(job, obstacle.ask(), needsJobSlot, _ -> true);
        }
      }
      case Obstacle.Windowed windowed -> reserve(job, windowed.elsewhere(), needsJobSlot);
      case Obstacle.NoMatchingNode _,
          Obstacle.Blocked _,
          Obstacle.Capped _,
          Obstacle.OverBudget _,
          Obstacle.AtJobCap _,
          Obstacle.NodesUnavailable _ -> {}
    }
  }

  private void reserveAllowance(ActiveJob job, Ask ask, boolean needsJobSlot) {
    Tally total = ask.total();
    Map<Account, Tally> uses = new LinkedHashMap<>();
    for (Account account : job.queueUser().accounts()) {
      if (!account.allows(account.used(), total)) {
        if (isKept(account)) {
          return;
        }
        uses.put(account, account.used().copy());
      }
    }
    if (uses.isEmpty()) {
      // The whole nodes that are idle are too large, so it waits for smaller ones.
      reserveNodes(job, ask, needsJobSlot, node -> !node.free().isIdle());
      return;
    }
    ReleaseTimeline timeline =
        new ReleaseTimeline(
            uses.keySet().stream().flatMap(cluster.attempts()::under).distinct(),
            OLDEST_FIRST,
            cluster.now());
    Consumer<ActiveAttempt> release =
        attempt ->
            uses.forEach(
                (account, use) ->
                    use.add(
                        attempt.seat().charge(),
                        account.includes(attempt.job().queueUser()) ? -1 : 0));
    if (timeline.advanceUntil(
        release,
        Collections.emptyNavigableSet(),
        () ->
            uses.entrySet().stream().allMatch(use -> use.getKey().allows(use.getValue(), total)))) {
      add(Reservation.forJob(job, ask, timeline), timeline, uses.keySet(), total, needsJobSlot);
    }
  }

  private void reserveNodes(
      ActiveJob job, Ask ask, boolean needsJobSlot, Predicate<KnownNode> wanted) {
    if (mayReserveNodes(new Wish(job.leaf(), ask))) {
      reserveOutside(List.of(), job, ask, needsJobSlot, wanted);
    }
  }

  /**
   * {@code windows} are those that the job would run into by the time that their nodes have room.
   */
  private void reserveOutside(
      List<ActiveWindow> windows,
      ActiveJob job,
      Ask ask,
      boolean needsJobSlot,
      Predicate<KnownNode> wanted) {
    Wish wish = new Wish(job.leaf(), ask);
    BitSet open =
        candidates(
            ask, node -> !reservations.reservedNodes().get(node.index()) && wanted.test(node));
    List<Reservation> sharers = share(wish, wanted, open);
    FutureRooms future = new FutureRooms(cluster.nodes(), ask, open);
    ReleaseTimeline timeline = timeline(ask, open);
    NavigableSet<Long> openings = new TreeSet<>();
    sharers.forEach(other -> openings.add(other.interval().until()));
    BooleanSupplier fits =
        () -> {
          future.meet(sharers, timeline.reached(), job.span());
          return future.holdsAsk();
        };
    if (!timeline.advanceUntil(attempt -> future.release(attempt.seat()), openings, fits)) {
      // A shorter job with the same ask might end before those windows.
      if (!ask.fitsNow() && windows.isEmpty()) {
        unreservable.add(wish);
      }
      return;
    }
    // Nodes that are busy until the moment anyway cost the others least.
    Placement placement = future.pack(node -> IDLE_RELUCTANCE * idleShare(node)).orElse(null);
    if (placement == null) {
      return;
    }
    List<ActiveWindow> met = cluster.windows().against(job, placement, timeline.moment());
    if (!met.isEmpty()) {
      reserveOutside(
          met,
          job,
          ask,
          needsJobSlot,
          wanted.and(node -> met.stream().noneMatch(window -> window.covers(node))));
    } else {
      Reservation reservation = Reservation.forJob(job, ask, timeline);
      for (Seat seat : placement.seats().toList()) {
        reservation.seats.computeIfAbsent(seat.node(), _ -> new ArrayList<>(1)).add(seat);
        reservation.spareRooms.compute(
            seat.node(), (node, room) -> seat.take(room == null ? future.roomAtStart(node) : room));
        if (timeline.isFirm()) {
          future.promise(seat, reservation.interval());
        }
      }
      add(reservation, timeline, job.queueUser().limited(), placement.total(), needsJobSlot);
    }
  }

  /**
   * Adds to the open nodes those that it may have at another time than their holders, and gives
   * those.
   */
  private List<Reservation> share(Wish wish, Predicate<KnownNode> wanted, BitSet open) {
    Tally capacity = cluster.nodes().knownCapacity();
    List<Reservation> sharers = new ArrayList<>(wish.shares() ? reservations.onNodes() : List.of());
    sharers.removeIf(other -> !other.sharesWith(wish.ask().total(), capacity));
    BitSet usable = sharers.isEmpty() ? open : wish.ask().usable();
    for (Reservation other : sharers) {
      other.seats.keySet().stream()
          .filter(
              node ->
                  usable.get(node.index())
                      && wanted.test(node)
                      && sharers.containsAll(reservations.allOn(node)))
          .forEach(node -> open.set(node.index()));
    }
    return sharers;
  }

  private ReleaseTimeline timeline(Ask ask, BitSet open) {
    Demand hardest = Packer.hardestFirst(ask).getFirst().demand();
    Map<KnownNode, Double> efforts = new HashMap<>();
    Comparator<ActiveAttempt> nodeByNode =
        Comparator.<ActiveAttempt>comparingDouble(
                attempt ->
                    efforts.computeIfAbsent(
                        attempt.seat().node(),
                        node -> cluster.availability().effort(hardest, node)))
            .thenComparingInt(attempt -> attempt.seat().node().index())
            .thenComparing(OLDEST_FIRST);
    return new ReleaseTimeline(
        cluster
            .nodes()
            .among(open)
            .flatMap(node -> cluster.attempts().on(node).stream())
            .filter(attempt -> !(ask.neverPreempts() && attempt.isScavenger())),
        nodeByNode,
        cluster.now());
  }

  /** Each group could lose a node to every task of the others, so it looks at that many. */
  private BitSet candidates(Ask ask, Predicate<KnownNode> open) {
    if (ask.mindsNeighbours() || ask.confinement() != null) {
      return allowed(ask, open);
    }
    BitSet candidates = new BitSet();
    ask.needs()
        .forEach(
            need ->
                candidates.or(cluster.availability().soonest(need.demand(), ask.tasks(), open)));
    return candidates;
  }

  /** The members of a gang rule nodes in and out for each other, so any node may matter to one. */
  private BitSet allowed(Ask ask, Predicate<KnownNode> open) {
    if (ask.tasks() == 1) {
      Demand demand = ask.needs().getFirst().demand();
      NeighbourFilter neighbours = NeighbourFilter.of(cluster.nodes(), ask);
      return cluster
          .availability()
          .soonest(demand, 1, open.and(node -> neighbours.allows(demand, node)));
    }
    BitSet allowed = new BitSet();
    cluster.nodes().among(ask.usable()).filter(open).forEach(node -> allowed.set(node.index()));
    return allowed;
  }

  private double idleShare(KnownNode node) {
    Tally capacity = cluster.nodes().knownCapacity();
    return node.free().size(capacity) / node.empty().size(capacity);
  }

  /** Room is of no use without the allowance to take it, so both are kept. */
  private void add(
      Reservation reservation,
      ReleaseTimeline timeline,
      Collection<Account> accounts,
      Tally total,
      boolean needsJobSlot) {
    for (Account account : accounts) {
      Tally use = account.planned().copy();
      cluster
          .attempts()
          .under(account)
          .filter(attempt -> !attempt.isLeaving() && timeline.hasEnded(attempt))
          .forEach(attempt -> use.add(attempt.seat().charge(), -1));
      use.add(total, 1);
      reservation.allowances.put(
          account, new Reservation.Allowance(use, account.spareJobs() - (needsJobSlot ? 1 : 0)));
    }
    reservations.add(reservation);
    wakeAt.accept(timeline.expiry());
  }
}
