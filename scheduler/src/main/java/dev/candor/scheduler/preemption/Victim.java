package dev.candor.scheduler.preemption;

import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What stops as one: an attempt, or a whole gang. */
final class Victim {
  /** Among victims that would lose nothing, fewer is still better. */
  private static final double COST_OF_STOPPING = 1e-9;

  /** So small that any number of scavengers go before one other task. */
  private static final double SCAVENGERS_PART = 1e-24;

  /** A scavenger that is too young comes between those that can go now and other tasks. */
  private static final double COST_OF_WAITING = 1e-13;

  final ActiveJob job;
  final List<ActiveAttempt> attempts;
  final List<KnownNode> nodes;
  final Tally held = new Tally();

  /** The work that it would lose, as parts of the cluster times milliseconds. */
  final double cost;

  /** Victims of equal kind free the same and count the same, so only the cheapest need be tried. */
  final List<Object> kind;

  final boolean hasBudget;

  private Victim(List<ActiveAttempt> attempts, Cluster cluster) {
    this.job = attempts.getFirst().job();
    this.attempts = attempts;
    double sum = 0;
    boolean budgeted = false;
    for (ActiveAttempt attempt : attempts) {
      held.add(attempt.seat().charge(), 1);
      double size = Tally.of(attempt.seat().charge()).size(cluster.nodes().knownCapacity());
      sum += size * Math.max(0, cluster.now() - attempt.savedAt()) + COST_OF_STOPPING;
      budgeted |= !attempt.budgets().isEmpty();
    }
    this.hasBudget = budgeted;

    this.cost =
        !job.leaf().isScavenger()
            ? sum
            : sum * SCAVENGERS_PART + (isTooYoung(cluster) ? COST_OF_WAITING : 0);
    Seat seat = attempts.getFirst().seat();
    this.nodes =
        attempts.size() == 1 ? List.of(seat.node()) : seats().map(Seat::node).distinct().toList();
    this.kind =
        job.lifecycle().stopsAsOne()
            ? List.of(job)
            : List.of(
                job.queueUser(),
                job.priority(),
                job.demand(attempts.getFirst().group()),
                seat.node(),
                seat.devices(),
                attempts.getFirst().budgets());
  }

  /** The victims that these attempts are part of, cheapest first. None is leaving already. */
  static List<Victim> among(Stream<ActiveAttempt> attempts, Cluster cluster) {
    Set<ActiveJob> gangs = new HashSet<>();
    return attempts
        .distinct()
        .filter(attempt -> !attempt.job().lifecycle().stopsAsOne() || gangs.add(attempt.job()))
        .map(attempt -> attempt.job().lifecycle().victim(attempt))
        .filter(unit -> !unit.isEmpty() && unit.stream().noneMatch(ActiveAttempt::isLeaving))
        .map(unit -> new Victim(unit, cluster))
        .sorted(Comparator.comparingDouble(victim -> victim.cost))
        .toList();
  }

  /** Once for each of its attempts that falls under one. */
  Stream<String> budgets() {
    return attempts.stream().flatMap(attempt -> attempt.budgets().stream());
  }

  Stream<Seat> seats() {
    return attempts.stream().map(ActiveAttempt::seat);
  }

  boolean isLeaving() {
    return attempts.getFirst().isLeaving();
  }

  /** A gang is as old as its oldest, or new members could shield it for ever. */
  long startedAt() {
    long oldest = Long.MAX_VALUE;
    for (ActiveAttempt each : attempts) {
      oldest = Math.min(oldest, each.attempt().startedAt());
    }
    return oldest;
  }

  boolean wasDisplaced() {
    return attempts.stream().anyMatch(ActiveAttempt::wasDisplaced);
  }

  /** Keeps the given order on each node. */
  static Map<KnownNode, List<Victim>> byNode(List<Victim> victims) {
    Map<KnownNode, List<Victim>> byNode = new LinkedHashMap<>();
    for (Victim victim : victims) {
      for (KnownNode node : victim.nodes) {
        byNode.computeIfAbsent(node, _ -> new ArrayList<>()).add(victim);
      }
    }
    return byNode;
  }

  /** When it has gone at the latest, if it is told to stop now. */
  long goneBy(long now) {
    return now + job.spec().options().grace().toMillis();
  }

  boolean isTooYoung(Cluster cluster) {
    return cluster.now() < PreemptionPolicy.matureAt(this, cluster.config());
  }
}
