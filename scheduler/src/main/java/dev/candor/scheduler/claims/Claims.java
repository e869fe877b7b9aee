package dev.candor.scheduler.claims;

import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.jobs.Attempts;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.NeighbourFilter;
import dev.candor.scheduler.nodes.Nodes;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.nodes.PlannedRooms;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.queues.QueueTree;
import dev.candor.scheduler.room.Room;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The open claims, in the order in which they were made. */
public final class Claims {
  /** The claimed seats, counted, and how many attempts run and how many of those are stopping. */
  public record Summary(Map<Held, Integer> seats, int running, int leaving) {}

  /** One claimed seat. */
  public record Held(long job, int group, String node, List<Integer> devices) {}

  private final Nodes nodes;
  private final Attempts attempts;
  private final Set<Claim> all = new LinkedHashSet<>();
  private final Map<KnownNode, Set<Claim>> byNode = new HashMap<>();
  private final Map<ActiveJob, Set<Claim>> byJob = new HashMap<>();
  private final Map<ActiveJob, Set<Claim>> placeholdersByJob = new HashMap<>();
  private final Map<ActiveTask, Claim> byTask = new HashMap<>();
  private final PlannedRooms planned;
  private final ObjIntConsumer<Claim> counted;

  /** {@code counted} hears of each claim as it comes (+1) and goes (-1). */
  public Claims(Nodes nodes, Attempts attempts, ObjIntConsumer<Claim> counted) {
    this.counted = counted;
    this.nodes = nodes;
    this.attempts = attempts;
    this.planned = new PlannedRooms(nodes, this::planRoom);
  }

  public Set<Claim> all() {
    return all;
  }

  public Set<Claim> on(KnownNode node) {
    return byNode.getOrDefault(node, Set.of());
  }

  /** What is claimed, in a form that a copy of the scheduler can compare with its own. */
  public Summary summary() {
    Map<Held, Integer> seats = new HashMap<>();
    for (Claim claim : all) {
      claim
          .placement()
          .entries()
          .forEach(
              entry ->
                  seats.merge(
                      new Held(
                          claim.job().id(),
                          entry.group(),
                          entry.seat().node().name(),
                          entry.seat().devices()),
                      1,
                      Integer::sum));
    }
    return new Summary(seats, attempts.all().size(), attempts.leaving().size());
  }

  /** Those for its tasks. */
  public Set<Claim> of(ActiveJob job) {
    return byJob.getOrDefault(job, Set.of());
  }

  public @Nullable Claim of(ActiveTask task) {
    return byTask.isEmpty() ? null : byTask.get(task);
  }

  public Set<Claim> placeholdersOf(ActiveJob job) {
    return placeholdersByJob.getOrDefault(job, Set.of());
  }

  /** The node's free room that can be taken now without delaying any claim. */
  public Room unclaimed(KnownNode node) {
    return all.isEmpty() ? node.free() : unclaimedBefore(node, null);
  }

  /**
   * Each claim counts on what is free and on what it awaits, less the claims before it. The room
   * that a later claim's victims will free must not stand in for that.
   */
  private Room unclaimedBefore(KnownNode node, @Nullable Claim end) {
    Room least = node.free();
    Room room = least;
    Set<ActiveAttempt> given = new HashSet<>();
    for (Claim claim : on(node)) {
      if (claim.equals(end)) {
        break;
      }
      for (ActiveAttempt attempt : claim.awaited()) {
        if (!attempt.hasEnded() && attempt.seat().node().equals(node) && given.add(attempt)) {
          room = attempt.seat().give(room);
        }
      }
      room = seated(claim, node, room);
      least = least.intersect(room);
    }
    return least;
  }

  /** The node's room once all that is leaving has gone and every claim has started. */
  public Room planned(KnownNode node) {
    return planned.of(node);
  }

  /** No other node's {@link #planned} room takes a task. Callers must not change the set. */
  public BitSet vacant(Demand demand) {
    return attempts.leaving().isEmpty() ? demand.roomy() : planned.fitting(demand);
  }

  private Room planRoom(KnownNode node) {
    Room room = node.free();
    if (!attempts.leaving().isEmpty()) {
      for (ActiveAttempt attempt : attempts.on(node)) {
        room = attempt.isLeaving() ? attempt.seat().give(room) : room;
      }
    }
    for (Claim claim : on(node)) {
      room = seated(claim, node, room);
    }
    return room;
  }

  private static Room seated(Claim claim, KnownNode node, Room before) {
    Room room = before;
    for (Placement.Entry member : claim.placement().entries()) {
      room = member.seat().node().equals(node) ? member.seat().take(room) : room;
    }
    return room;
  }

  /** Whether the claim's seats are free now, leaving earlier claims theirs. */
  public boolean hasRoom(Claim claim) {
    Map<KnownNode, Room> rooms = new HashMap<>();
    for (Placement.Entry member : claim.placement().entries()) {
      Seat seat = member.seat();
      Room room = rooms.computeIfAbsent(seat.node(), node -> unclaimedBefore(node, claim));
      if (!seat.fits(room)) {
        return false;
      }
      rooms.put(seat.node(), seat.take(room));
    }
    return true;
  }

  /** Whether the tasks that have come and gone meanwhile still allow each of its seats. */
  public boolean suitsNeighbours(Claim claim) {
    if (claim.job().demands().stream().noneMatch(Demand::mindsNeighbours)) {
      return true;
    }
    plan(claim, -1);
    NeighbourFilter neighbours =
        new NeighbourFilter(
            nodes,
            claim.placement().entries().stream().map(member -> claim.job().demand(member.group())));
    plan(claim, 1);
    for (Placement.Entry member : claim.placement().entries()) {
      Demand demand = claim.job().demand(member.group());
      if (!neighbours.allows(demand, member.seat().node())) {
        return false;
      }
      neighbours.seat(demand, member.seat().node());
    }
    return true;
  }

  private void plan(Claim claim, int sign) {
    for (int i = 0; i < claim.marks().size(); i++) {
      nodes
          .neighbours()
          .plan(
              claim.placement().entries().get(i).seat().node().name(), claim.marks().get(i), sign);
    }
  }

  public void add(Claim claim) {
    all.add(claim);
    claim.tasks().forEach(task -> byTask.put(task, claim));
    count(claim, 1);
  }

  /** Ends a claim, whether it starts or lapses. Its waiting tasks are ready again. */
  public void remove(Claim claim) {
    all.remove(claim);
    for (ActiveTask task : claim.tasks()) {
      byTask.remove(task);
      if (task.state() == ActiveTask.State.CLAIMED) {
        task.moveTo(ActiveTask.State.READY);
      }
    }
    count(claim, -1);
  }

  public void removeAll(Set<Claim> claims) {
    List.copyOf(claims).forEach(this::remove);
  }

  private void count(Claim claim, int sign) {
    index(claim.isPlaceholder() ? placeholdersByJob : byJob, claim.job(), claim, sign);
    plan(claim, sign);
    counted.accept(claim, sign);
    for (Placement.Entry member : claim.placement().entries()) {
      index(byNode, member.seat().node(), claim, sign);
      claim.job().queueUser().plan(member.seat().charge(), sign);
      nodes.touch(member.seat().node());
    }
  }

  private static <K> void index(Map<K, Set<Claim>> index, K key, Claim claim, int sign) {
    if (sign > 0) {
      index.computeIfAbsent(key, _ -> new LinkedHashSet<>()).add(claim);
    } else {
      index.computeIfPresent(
          key, (_, others) -> others.remove(claim) && others.isEmpty() ? null : others);
    }
  }

  /** After the queues have forgotten what scavengers hold. */
  public void recountScavengers(QueueTree queues) {
    for (Claim claim : all()) {
      claim
          .placement()
          .seats()
          .forEach(
              seat -> queues.recountScavenger(claim.job().queueUser(), seat.charge(), false, true));
    }
  }
}
