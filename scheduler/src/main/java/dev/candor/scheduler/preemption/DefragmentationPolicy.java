package dev.candor.scheduler.preemption;

import dev.candor.model.config.PreemptionRule;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.ActiveWindow;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Packer;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.queues.QueueUser;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Defragmentation: a victim must be able to start again at once on another node. */
final class DefragmentationPolicy implements PreemptionPolicy {
  private final Cluster cluster;
  private final ActiveJob claimant;
  private final Ask ask;
  private final Reservations reservations;
  private final Function<Demand, BitSet> unreserved;

  DefragmentationPolicy(Cluster cluster, ActiveJob claimant, Ask ask, Reservations reservations) {
    this.cluster = cluster;
    this.claimant = claimant;
    this.ask = ask;
    this.reservations = reservations;
    this.unreserved = reservations.unreserved(claimant, ask);
  }

  static boolean hasGrounds(Cluster cluster, Obstacle obstacle) {
    Obstacle lack =
        obstacle instanceof Obstacle.Windowed windowed ? windowed.elsewhere() : obstacle;
    return cluster.config().preemptionRules().contains(PreemptionRule.DEFRAGMENTATION)
        && (lack instanceof Obstacle.Fragmented || lack instanceof Obstacle.NoRoom);
  }

  /** Tidying up is no right, so it gives way to the reservations of jobs that are ahead. */
  @Override
  public BitSet scope(Demand demand) {
    return unreserved.apply(demand);
  }

  @Override
  public boolean concerns(QueueUser queueUser) {
    return queueUser.leaf().terms().preemptible();
  }

  @Override
  public Ruling rule(Victim victim, Trial trial) {
    ActiveJob job = victim.job;
    if (!job.leaf().terms().preemptible()) {
      return Ruling.Protection.NOT_PREEMPTIBLE;
    }
    if (job.equals(claimant)
        || job.heldBy() != null
        || !hasSomewhereToGo(victim)
        || !staysWithinLimits(victim, trial)) {
      return Ruling.Protection.NO_RULE;
    }
    if (trial.breaksBudget(victim)) {
      return Ruling.Protection.BUDGET;
    }
    if (victim.wasDisplaced()) {
      return Ruling.Protection.DISPLACED_BEFORE;
    }
    return victim.isTooYoung(cluster)
        ? Ruling.Protection.TOO_YOUNG
        : new Ruling.Allowed(PreemptionRule.DEFRAGMENTATION);
  }

  /**
   * A gang would have to stop and be placed whole, some tasks are never rerun, a whole node only
   * trades for another, and a job whose max_parallel was lowered may start none.
   */
  private static boolean hasSomewhereToGo(Victim victim) {
    Demand demand = victim.job.demand(victim.attempts.getFirst().group());
    Integer most = victim.job.spec().options().maxParallel();
    return !victim.job.lifecycle().stopsAsOne()
        && victim.job.lifecycle().rerunsTasks()
        && (most == null || victim.job.tasks().running() <= most)
        && !demand.key().wholeNodes()
        && demand.freeCopies(1) > 0;
  }

  private boolean staysWithinLimits(Victim victim, Trial trial) {
    return victim.job.queueUser().accounts().stream()
        .allMatch(
            account -> {
              Tally use = trial.use(account).copy();
              use.add(victim.held, -1);
              use.add(ask.total(), account.includes(claimant.queueUser()) ? 1 : 0);
              return account.allows(use, victim.held);
            });
  }

  @Override
  public boolean accepts(Trial trial, Placement placement) {
    return newSeats(trial, placement).isPresent();
  }

  /** Where each victim goes, using only room that is free now and that the claimant leaves. */
  Optional<Map<ActiveAttempt, Placement>> newSeats(Trial trial, Placement placement) {
    return trial.with(placement, () -> findSeats(trial));
  }

  private Optional<Map<ActiveAttempt, Placement>> findSeats(Trial trial) {
    List<Victim> largestFirst =
        trial.stopped().keySet().stream()
            .sorted(
                Comparator.<Victim>comparingDouble(
                        victim -> -victim.held.size(cluster.nodes().knownCapacity()))
                    .thenComparing(victim -> victim.attempts.getFirst().attempt().id()))
            .toList();
    Map<ActiveAttempt, Placement> moves = new LinkedHashMap<>();
    for (Victim victim : largestFirst) {
      ActiveAttempt attempt = victim.attempts.getFirst();
      Ask again = askOf(attempt);
      BitSet elsewhere = again.usable();
      elsewhere.clear(attempt.seat().node().index());
      for (ActiveWindow window :
          cluster.windows().against(victim.job, attempt.group(), victim.goneBy(cluster.now()))) {
        cluster.nodes().all().stream()
            .filter(window::covers)
            .forEach(node -> elsewhere.clear(node.index()));
      }
      Optional<Placement> found =
          Packer.pack(
              cluster.nodes(),
              again,
              _ -> elsewhere,
              node -> roomLeft(node, victim.job, again, trial, moves.values()));
      if (found.isEmpty()) {
        return Optional.empty();
      }
      moves.put(attempt, found.get());
    }
    return Optional.of(moves);
  }

  static Ask askOf(ActiveAttempt attempt) {
    return Ask.one(attempt.group(), attempt.demand());
  }

  private Room roomLeft(
      KnownNode node, ActiveJob job, Ask again, Trial trial, Collection<Placement> earlier) {
    Room room = trial.room(node).intersect(reservations.available(node, job, again));
    for (Placement move : earlier) {
      Seat seat = move.entries().getFirst().seat();
      room = seat.node().equals(node) ? seat.take(room) : room;
    }
    return room;
  }
}
