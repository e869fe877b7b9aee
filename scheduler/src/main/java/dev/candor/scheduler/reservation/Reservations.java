package dev.candor.scheduler.reservation;

import static java.util.Objects.requireNonNull;

import dev.candor.model.resource.Resources;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.budget.Budgets;
import dev.candor.scheduler.budget.Cost;
import dev.candor.scheduler.budget.Overdraft;
import dev.candor.scheduler.claims.Claim;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Need;
import dev.candor.scheduler.nodes.Packer;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The reservations of one pass. With the claims, they decide what a job that fits may take. */
public final class Reservations {
  /** Where a job that fits may go, or who it must leave the room to. */
  public sealed interface Answer {
    /** It delays nobody there. */
    record Granted(Placement placement) implements Answer {}

    /** It would delay the holder. */
    record Refused(Obstacle.Reserved obstacle) implements Answer {}
  }

  private final Cluster cluster;
  private final Room noRoom;
  private final Map<KnownNode, List<Reservation>> byNode = new HashMap<>();
  private final Map<Account, List<Reservation>> byAccount = new HashMap<>();
  private final Map<Account, List<Reservation>> byBudget = new HashMap<>();

  /** The nodes whose scavengers a job will stop once they are old enough. */
  private final Map<KnownNode, ActiveJob> awaited = new HashMap<>();

  private final BitSet reservedNodes = new BitSet();
  private final List<Reservation> onNodes = new ArrayList<>();

  /**
   * Such jobs differ only by span in which nodes they may take.
   *
   * @param leaf null for all leaves that no guarantee or being a scavenger sets apart
   */
  private record Asker(@Nullable Queue leaf, Ask ask) {
    static Asker of(Queue leaf, Ask ask) {
      return new Asker(leaf.isScavenger() || leaf.isCovered(ask.total()) ? leaf : null, ask);
    }
  }

  /** The shortest span for which no nodes were left. Later in a pass there are only fewer. */
  private record Denial(long span, Answer.Refused answer) {}

  private final Map<Asker, Denial> denials = new HashMap<>();

  public Reservations(Cluster cluster) {
    this.cluster = cluster;
    this.noRoom = Room.empty(cluster.slots().amounts(Resources.NONE));
  }

  void add(Reservation reservation) {
    for (KnownNode node : reservation.spareRooms.keySet()) {
      byNode.computeIfAbsent(node, _ -> new ArrayList<>(1)).add(reservation);
      reservedNodes.set(node.index());
    }
    reservation
        .allowances
        .keySet()
        .forEach(
            account -> byAccount.computeIfAbsent(account, _ -> new ArrayList<>()).add(reservation));
    for (Account account : reservation.holder().queueUser().budgeted()) {
      byBudget.computeIfAbsent(account, _ -> new ArrayList<>()).add(reservation);
    }
    if (!reservation.spareRooms.isEmpty()) {
      onNodes.add(reservation);
    }
  }

  /** Else new ones might keep coming, each too young to be stopped. */
  public void keepFromScavengers(ActiveJob claimant, Placement placement) {
    placement.seats().forEach(seat -> awaited.putIfAbsent(seat.node(), claimant));
  }

  private @Nullable ActiveJob awaiter(KnownNode node, ActiveJob job) {
    return !awaited.isEmpty() && job.leaf().isScavenger() ? awaited.get(node) : null;
  }

  boolean isEmpty() {
    return byNode.isEmpty() && byAccount.isEmpty();
  }

  /** Those that hold nodes. */
  List<Reservation> onNodes() {
    return onNodes;
  }

  BitSet reservedNodes() {
    return reservedNodes;
  }

  List<Reservation> on(Account account) {
    return byAccount.getOrDefault(account, List.of());
  }

  List<Reservation> allOn(KnownNode node) {
    return reservedNodes.get(node.index()) ? requireNonNull(byNode.get(node)) : List.of();
  }

  /** The one that comes first in time. */
  public Optional<Reservation> on(KnownNode node) {
    return allOn(node).stream().min(Comparator.comparingLong(each -> each.interval().from()));
  }

  /** The part of the node's free room that a task with no end and no guarantee could not take. */
  public Resources kept(KnownNode node) {
    Room spare = cluster.claims().unclaimed(node);
    for (Reservation reservation : allOn(node)) {
      spare = spare.intersect(requireNonNull(reservation.spareRooms.get(node)));
    }
    Tally kept = new Tally();
    node.free().addTo(kept, 1);
    spare.addTo(kept, -1);
    return cluster.slots().resources(kept);
  }

  /** The reservations on the node that the job must respect. */
  private List<Reservation> binding(KnownNode node, ActiveJob job, Ask ask) {
    List<Reservation> binding = new ArrayList<>(allOn(node));
    binding.removeIf(reservation -> !reservation.binds(job, ask, cluster.now()));
    return binding;
  }

  /** For each demand, its usable nodes on which no reservation binds the job. */
  public Function<Demand, BitSet> unreserved(ActiveJob job, Ask ask) {
    Map<Demand, BitSet> scopes = new HashMap<>();
    return demand ->
        scopes.computeIfAbsent(
            demand,
            _ -> {
              BitSet scope = (BitSet) demand.usable().clone();
              cluster
                  .nodes()
                  .among(reservedNodes)
                  .filter(node -> !binding(node, job, ask).isEmpty())
                  .forEach(node -> scope.clear(node.index()));
              return scope;
            });
  }

  /** The node's free room that the job may take now. */
  public Room available(KnownNode node, ActiveJob job, Ask ask) {
    return awaiter(node, job) != null
        ? noRoom
        : spare(cluster.claims().unclaimed(node), node, job, ask);
  }

  /** The part of a room on the node that no reservation keeps from the job. */
  private Room spare(Room whole, KnownNode node, ActiveJob job, Ask ask) {
    Room room = whole;
    for (Reservation reservation : allOn(node)) {
      if (reservation.binds(job, ask, cluster.now())) {
        room = room.intersect(requireNonNull(reservation.spareRooms.get(node)));
      }
    }
    return room;
  }

  /** Whether the placement leaves every reservation its room, once there is room for it at all. */
  public boolean spares(ActiveJob job, Ask ask, Placement placement) {
    Map<KnownNode, Room> rooms = new HashMap<>();
    for (Seat seat : placement.seats().toList()) {
      Room room = rooms.computeIfAbsent(seat.node(), node -> spare(node.empty(), node, job, ask));
      if (!seat.fits(room)) {
        return false;
      }
      rooms.put(seat.node(), seat.take(room));
    }
    return true;
  }

  /** What this pass has found to keep such a job from every node, unless it is the holder. */
  public Obstacle.@Nullable Reserved knownRefusal(Queue leaf, Ask ask, long span) {
    Denial known = denials.isEmpty() ? null : denials.get(Asker.of(leaf, ask));
    return known != null && span >= known.span() ? known.answer().obstacle() : null;
  }

  /** Places an ask that the free room and the limits would allow if nothing were kept. */
  public Answer place(ActiveJob job, Ask ask, boolean needsJobSlot) {
    Obstacle.Reserved known = knownRefusal(job.leaf(), ask, job.span());
    if (known != null && !job.equals(known.holder())) {
      return new Answer.Refused(known);
    }
    Placement placement =
        Packer.packNow(cluster.nodes(), ask, node -> available(node, job, ask)).orElse(null);
    if (placement == null) {
      Answer.Refused answer = new Answer.Refused(reservationInTheWay(job, ask));
      denials.put(Asker.of(job.leaf(), ask), new Denial(job.span(), answer));
      return answer;
    }
    placement = awayFromFailures(job, ask, placement);
    Obstacle.Reserved keptBudget = keptBudget(job, ask, placement);
    if (keptBudget != null) {
      return new Answer.Refused(keptBudget);
    }

    if (job.queueUser().limited().isEmpty()) {
      return new Answer.Granted(placement);
    }
    Tally total = placement.total();
    for (Account account : job.queueUser().limited()) {
      if (!account.allows(account.used(), total)) {
        // Only a larger whole node was left.
        return new Answer.Refused(reservationInTheWay(job, ask));
      }
      if (!account.allows(account.planned(), total)) {
        Claim claim =
            cluster.claims().all().stream()
                .filter(open -> account.includes(open.job().queueUser()))
                .findFirst()
                .orElseThrow();
        return new Answer.Refused(new Obstacle.Reserved(ask, claim.holder(), null, true, account));
      }
      for (Reservation reservation : on(account)) {
        Reservation.Allowance kept = requireNonNull(reservation.allowances.get(account));
        if (reservation.binds(job, ask, cluster.now())
            && (!account.allows(kept.use, total) || (needsJobSlot && !kept.hasSpareJob()))) {
          return new Answer.Refused(reservation.refuse(ask, account));
        }
      }
    }
    return new Answer.Granted(placement);
  }

  /** Room is of no use to its holder if jobs behind it have spent its budget meanwhile. */
  private Obstacle.@Nullable Reserved keptBudget(ActiveJob job, Ask ask, Placement placement) {
    if (job.queueUser().budgeted().isEmpty()) {
      return null;
    }
    if (!cluster.budgets().affords(job, placement)) {
      return reservationInTheWay(job, ask); // Only a larger whole node was left.
    }
    Cost own = Cost.of(placement, job.timeLimits());
    for (Account account : job.queueUser().budgeted()) {
      Cost both = own;
      for (Reservation reservation : byBudget.getOrDefault(account, List.of())) {
        both = reservation.holder().equals(job) ? both : both.plus(reservation.cost);
        Overdraft overdraft = Budgets.overdraft(account, both, cluster.budgets().of(account)::left);
        if (overdraft != null && own.bounded().get(overdraft.resource()).signum() > 0) {
          return reservation.refuse(ask, account);
        }
      }
    }
    return null;
  }

  /**
   * A retry takes another node if one has room. Under a limit, another whole node might be too
   * large.
   */
  private Placement awayFromFailures(ActiveJob job, Ask ask, Placement best) {
    Need need = ask.needs().getFirst();
    Set<String> failedOn = job.tasks().lastFailedOn(need.group());
    if (failedOn.isEmpty()
        || !cluster.config().blameNodes()
        || (need.demand().key().wholeNodes()
            && !(job.queueUser().limited().isEmpty() && job.queueUser().budgeted().isEmpty()))
        || best.entries().stream()
            .noneMatch(member -> failedOn.contains(member.seat().node().name()))) {
      return best;
    }

    return Packer.packNow(
            cluster.nodes(),
            ask,
            node -> failedOn.contains(node.name()) ? noRoom : available(node, job, ask))
        .orElse(best);
  }

  /** Blames the node where the ask loses most room to what is kept there. */
  private Obstacle.Reserved reservationInTheWay(ActiveJob job, Ask ask) {
    BitSet roomy = new BitSet();
    ask.needs().forEach(need -> roomy.or(need.demand().roomy()));
    KnownNode node = null;
    long most = -1;
    // One task is kept from every node that has room, so the first will do.
    for (int at = roomy.nextSetBit(0);
        at >= 0 && (most <= 0 || ask.tasks() > 1);
        at = roomy.nextSetBit(at + 1)) {
      KnownNode each = cluster.nodes().at(at);
      if (awaiter(each, job) != null
          || !cluster.claims().on(each).isEmpty()
          || (reservedNodes.get(at) && !binding(each, job, ask).isEmpty())) {
        long lost = copies(ask, each.free()) - copies(ask, available(each, job, ask));
        node = lost > most ? each : node;
        most = Math.max(most, lost);
      }
    }
    return keptOn(requireNonNull(node), job, ask);
  }

  private Obstacle.Reserved keptOn(KnownNode node, ActiveJob job, Ask ask) {
    ActiveJob awaiter = awaiter(node, job);
    if (awaiter != null) {
      return new Obstacle.Reserved(ask, awaiter, null, true, null);
    }
    // Of several in its way, the first in time says how short a job would have to be.
    Reservation reservation =
        binding(node, job, ask).stream()
            .min(
                Comparator.<Reservation, Boolean>comparing(
                        each ->
                            copies(
                                    ask,
                                    node.free()
                                        .intersect(requireNonNull(each.spareRooms.get(node))))
                                == copies(ask, node.free()))
                    .thenComparingLong(each -> each.interval().from()))
            .orElse(null);
    return reservation != null
        ? reservation.refuse(ask, null)
        : new Obstacle.Reserved(
            ask, cluster.claims().on(node).iterator().next().holder(), null, true, null);
  }

  private static long copies(Ask ask, Room room) {
    return ask.needs().stream().mapToLong(need -> need.demand().copies(room)).sum();
  }

  /** Takes what the job is about to be given out of the spare of each reservation it outlasts. */
  public void consume(ActiveJob job, Ask ask, Placement placement, boolean needsJobSlot) {
    if (isEmpty()) {
      return;
    }
    for (Placement.Entry member : placement.entries()) {
      for (Reservation reservation : binding(member.seat().node(), job, ask)) {
        reservation.spareRooms.computeIfPresent(
            member.seat().node(), (_, room) -> member.seat().take(room));
      }
    }
    for (Account account : job.queueUser().limited()) {
      for (Reservation reservation : on(account)) {
        if (reservation.binds(job, ask, cluster.now())) {
          requireNonNull(reservation.allowances.get(account)).take(placement.total(), needsJobSlot);
        }
      }
    }
  }
}
