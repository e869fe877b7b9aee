package dev.candor.scheduler.pass;

import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Cluster;
import dev.candor.scheduler.jobs.NodeControl;
import dev.candor.scheduler.jobs.Obstacle;
import dev.candor.scheduler.jobs.Shape;
import dev.candor.scheduler.jobs.Starts;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.order.Lineup;
import dev.candor.scheduler.order.Turn;
import dev.candor.scheduler.preemption.Preemptor;
import dev.candor.scheduler.queues.Member;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.reservation.Reserver;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * Gives turns in order until nothing more can start, and leaves every shape with its obstacle.
 *
 * <p>Reservations are made afresh each time, so a job holds one only while the order says it
 * should. They matter only to later jobs that fit, so the pass stops as soon as no such job is
 * left.
 */
public final class Pass {
  private final Cluster cluster;
  private final Check check;
  private final Starts starts;
  private final Lineup lineup;
  private final Reservations reservations;
  private final Reserver reserver;
  private final Preemptor preemptor;

  /** The shapes that may yet start or claim something. */
  private final SequencedSet<Shape> hopeful = new LinkedHashSet<>();

  /** The longest span still worth trying in a shape, once a job of it has been turned down. */
  private final Map<Shape, Long> longestSpans = new HashMap<>();

  private final Map<Shape, Obstacle> keptBack = new HashMap<>();
  private boolean anyServed;
  private long wake = ActiveAttempt.NEVER;

  private Pass(Cluster cluster) {
    this.cluster = cluster;
    this.check = new Check(cluster.nodes());
    this.starts = new Starts(cluster);
    this.lineup = new Lineup(cluster);
    this.reservations = new Reservations(cluster);
    this.reserver = new Reserver(cluster, reservations, this::wakeAt);
    this.preemptor = new Preemptor(cluster, reservations, this::wakeAt);
  }

  /** Returns when another pass is due even if nothing happens, or {@link ActiveAttempt#NEVER}. */
  public static long run(Cluster cluster) {
    cluster.beginPass();
    long nextDeadline = new NodeControl(cluster).enforceDeadlines();
    new Starts(cluster).honourClaims();
    Pass pass;
    do {
      pass = new Pass(cluster);
    } while (!pass.decide());
    return Math.min(pass.wake, Math.min(nextDeadline, cluster.nextRetry()));
  }

  /** The reservations that the waiting jobs would be given now. Nothing changes. */
  public static Reservations preview(Cluster cluster) {
    Pass pass = new Pass(cluster);
    pass.lineUp();
    for (Turn turn = pass.lineup.first(); turn != null; turn = pass.lineup.first()) {
      List<Obstacle> obstacles = new ArrayList<>();
      pass.findPlace(turn, obstacles);
      pass.reserve(turn, obstacles);
      pass.lineup.set(turn.shape(), null);
    }
    return pass.reservations;
  }

  private void wakeAt(long time) {
    wake = Math.min(wake, time);
  }

  /**
   * Returns whether that was all. Starts change the order, and so who should have been kept back
   * for whom; the pass is then made again, so that another at the same moment would do nothing.
   */
  private boolean decide() {
    survey();
    if (hopeful.isEmpty()) {
      return true;
    }
    lineUp();
    for (Turn turn = lineup.first(); turn != null && !hopeful.isEmpty(); turn = lineup.first()) {
      take(turn);
    }
    hopeful.clear();
    survey();
    return !anyServed || hopeful.isEmpty();
  }

  /** Records each shape's obstacle, and finds the hopeful ones. */
  private void survey() {
    for (Shape shape : cluster.shapes().all()) {
      if (shape.isEmpty()) {
        continue;
      }
      Obstacle first = null;
      for (Ask ask : shape.key().asks()) {
        Obstacle found = check.obstacle(shape.key(), ask);
        if (isHopeful(shape, found)) {
          hopeful.add(shape);
        }
        Obstacle obstacle = found == null ? keptBack.get(shape) : found;

        if (obstacle != null
            && (first == null || obstacle.reason().compareTo(first.reason()) < 0)) {
          first = obstacle;
        }
      }
      if (first != null) {
        shape.setObstacle(first);
      }
    }
  }

  private boolean isHopeful(Shape shape, @Nullable Obstacle obstacle) {
    return obstacle == null
        || (obstacle.yieldsToEnds() && preemptor.mayClaim(shape.first(), obstacle));
  }

  private void lineUp() {
    for (Shape shape : cluster.shapes().all()) {
      if (!shape.isEmpty()
          && (hopeful.contains(shape)
              || shape.key().asks().size() > 1
              || shape.obstacle().yieldsToEnds())) {
        lineup.set(shape, shape.first());
      }
    }
  }

  private void take(Turn turn) {
    ActiveJob job = turn.job();
    boolean needsJobSlot = turn.shape().key().needsJobSlot();
    List<Obstacle> obstacles = new ArrayList<>();
    Place place = findPlace(turn, obstacles);
    if (place != null) {
      reservations.consume(job, place.ask(), place.placement(), needsJobSlot);
      starts.start(job, place.placement());
      served(turn, List.of(job.member()));
      return;
    }
    for (Obstacle obstacle : obstacles) {
      List<Member> affected = preemptor.claim(job, obstacle, needsJobSlot);
      if (!affected.isEmpty()) {
        served(turn, affected);
        return;
      }
    }
    turnDown(turn, obstacles);
  }

  private record Place(Ask ask, Placement placement) {}

  /** The first of the job's asks that can start now. Those before it add their obstacles. */
  private @Nullable Place findPlace(Turn turn, List<Obstacle> obstacles) {
    Shape.Key key = turn.shape().key();
    for (Ask ask : key.asks()) {
      Obstacle obstacle = check.obstacle(key, ask);
      if (obstacle != null) {
        obstacles.add(obstacle);
        continue;
      }
      switch (reservations.place(turn.job(), ask, key.needsJobSlot())) {
        case Reservations.Answer.Granted(Placement placement) -> {
          return new Place(ask, placement);
        }
        case Reservations.Answer.Refused(Obstacle.Reserved reserved) -> obstacles.add(reserved);
      }
    }
    return null;
  }

  private void served(Turn turn, List<Member> affected) {
    anyServed = true;
    offer(turn.shape());
    Shape next = turn.job().shape();
    if (next != null && !next.equals(turn.shape())) {
      offer(next);
    }
    affected.forEach(lineup::sharesChanged);
  }

  private void offer(Shape shape) {
    ActiveJob job = shape.first(longestSpans.getOrDefault(shape, ActiveAttempt.NEVER));
    lineup.set(shape, job);
    if (job == null) {
      hopeful.remove(shape);
    } else {
      hopeful.add(shape);
    }
  }

  private void turnDown(Turn turn, List<Obstacle> obstacles) {
    Shape shape = turn.shape();
    boolean firstOfShape = !longestSpans.containsKey(shape);
    long longestSpan = -1;
    for (Obstacle obstacle : obstacles) {
      if (obstacle instanceof Obstacle.Reserved reserved) {
        keptBack.putIfAbsent(shape, reserved);
        // A shorter job of the same shape may end before the promised moment.
        longestSpan = reserved.moment() == null ? longestSpan : turn.job().span() - 1;
      }
    }
    longestSpans.put(shape, longestSpan);
    offer(shape);
    while (!hopeful.isEmpty() && !isStillHopeful(hopeful.getFirst())) {
      hopeful.removeFirst();
    }
    if (firstOfShape && !hopeful.isEmpty()) {
      reserve(turn, obstacles);
    }
  }

  private boolean isStillHopeful(Shape shape) {
    return !shape.isEmpty()
        && shape.key().asks().stream()
            .anyMatch(ask -> isHopeful(shape, check.obstacle(shape.key(), ask)));
  }

  private void reserve(Turn turn, List<Obstacle> obstacles) {
    obstacles.stream()
        .filter(Obstacle::yieldsToEnds)
        .findFirst()
        .ifPresent(
            obstacle -> reserver.reserve(turn.job(), obstacle, turn.shape().key().needsJobSlot()));
  }
}
