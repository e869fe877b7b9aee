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
import dev.candor.scheduler.preemption.Ration;
import dev.candor.scheduler.queues.Member;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.reservation.Reserver;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Gives turns in order until nothing more can start, and leaves every shape with its obstacle.
 *
 * <p>Reservations are made afresh each time, so a job holds one only while the order says it
 * should. They matter only to later jobs that could start or claim, so the pass stops as soon as no
 * such job is left.
 */
public final class Pass {
  /** After so many refusals, and then after four times as many, the line is thinned out. */
  private static final int PATIENCE = 32;

  private static final Comparator<Obstacle> BY_REASON = Comparator.comparing(Obstacle::reason);

  private final Cluster cluster;
  private final Check check;
  private final Starts starts;
  private final Reservations reservations;
  private final Reserver reserver;
  private final Preemptor preemptor;
  private Lineup lineup;

  /** Every shape that may yet start or claim something, and some that have since lost hope. */
  private final List<Shape> hopeful = new ArrayList<>();

  /** The longest span still worth trying in a shape, once a job of it has been turned down. */
  private final Map<Shape, Long> longestSpans = new LinkedHashMap<>();

  private int refusals;
  private int thinOutAt = PATIENCE;
  private boolean anyServed;
  private long wake = ActiveAttempt.NEVER;

  private Pass(Cluster cluster, Ration ration) {
    this.cluster = cluster;
    this.check = new Check(cluster.nodes());
    this.starts = new Starts(cluster);
    this.lineup = new Lineup(cluster);
    this.reservations = new Reservations(cluster);
    this.reserver = new Reserver(cluster, reservations, this::wakeAt);
    this.preemptor = new Preemptor(cluster, reservations, ration, this::wakeAt);
  }

  /**
   * Returns when another pass is due even if nothing happens, or {@link ActiveAttempt#NEVER}.
   *
   * <p>Starts change the order, and so who should have been kept back for whom. The pass is then
   * made again, so that another at the same moment would do nothing.
   */
  public static long run(Cluster cluster, Ration ration) {
    cluster.beginPass();
    long nextDeadline = new NodeControl(cluster).enforceDeadlines();
    new Starts(cluster).honourClaims();
    Pass pass;
    do {
      ration.beginPass(cluster);
      pass = new Pass(cluster, ration);
      pass.decide();
    } while (pass.anyServed);
    return Math.min(
        Math.min(pass.wake, ration.nextTry(cluster)), Math.min(nextDeadline, cluster.nextRetry()));
  }

  /** The reservations that the waiting jobs would be given now. Nothing changes. */
  public static Reservations preview(Cluster cluster) {
    Pass pass = new Pass(cluster, new Ration());
    pass.lineUp(Pass::isInTheRunning);
    for (Turn turn = pass.lineup.first(); turn != null; turn = pass.lineup.first()) {
      List<Obstacle> obstacles = new ArrayList<>();
      pass.findPlace(turn.shape(), turn.job(), obstacles);
      pass.reserve(turn, obstacles);
      pass.longestSpans.put(turn.shape(), -1L);
      pass.lineup.set(turn.shape(), null);
      pass.countRefusal();
    }
    return pass.reservations;
  }

  private void wakeAt(long time) {
    wake = Math.min(wake, time);
  }

  private void decide() {
    cluster.shapes().byMember().forEach(shapes -> shapes.forEach(this::survey));
    if (hopeful.isEmpty()) {
      return;
    }
    lineUp(Pass::isInTheRunning);
    for (Turn turn = lineup.first(); turn != null && !hopeful.isEmpty(); turn = lineup.first()) {
      take(turn);
    }
  }

  /** Records the shape's obstacle, leaving aside what may be kept for others. */
  private void survey(Shape shape) {
    if (shape.isEmpty()) {
      return;
    }
    Obstacle first = null;
    boolean hasHope = false;
    List<Ask> asks = shape.key().asks();
    for (int i = 0; i < asks.size(); i++) {
      Obstacle found = check.obstacle(shape.key(), asks.get(i));
      hasHope |= found == null || preemptor.mayClaim(shape, found);
      if (found != null && (first == null || BY_REASON.compare(found, first) < 0)) {
        first = found;
      }
    }
    cluster.shapes().setObstacle(shape, first);
    if (hasHope) {
      hopeful.add(shape);
    }
  }

  /** Whether it could start, claim or reserve anything. */
  private static boolean isInTheRunning(Shape shape) {
    return !shape.hasObstacle() || shape.key().asks().size() > 1 || shape.obstacle().yieldsToEnds();
  }

  private void lineUp(Predicate<Shape> wanted) {
    lineup = new Lineup(cluster);
    cluster.shapes().byMember().forEach(shapes -> lineup.add(shapes, wanted));
    longestSpans.keySet().forEach(this::offer);
  }

  private void take(Turn turn) {
    ActiveJob job = turn.job();
    boolean needsJobSlot = turn.shape().key().needsJobSlot();
    List<Obstacle> obstacles = new ArrayList<>();
    Place place = findPlace(turn.shape(), job, obstacles);
    if (place != null) {
      reservations.consume(job, place.ask(), place.placement(), needsJobSlot);
      starts.start(job, place.placement());
      served(turn);
      lineup.sharesChanged(job.member());
      return;
    }
    for (Obstacle obstacle : obstacles) {
      List<Member> affected = preemptor.claim(job, obstacle, needsJobSlot);
      if (!affected.isEmpty()) {
        served(turn);
        affected.forEach(lineup::sharesChanged);
        return;
      }
    }
    turnDown(turn, obstacles);
  }

  private record Place(Ask ask, Placement placement) {}

  /** The first of the job's asks that can start now. Those before it add their obstacles. */
  private @Nullable Place findPlace(Shape shape, ActiveJob job, List<Obstacle> obstacles) {
    Shape.Key key = shape.key();
    for (Ask ask : key.asks()) {
      Obstacle obstacle = check.obstacle(key, ask);
      if (obstacle != null) {
        obstacles.add(obstacle);
        continue;
      }
      switch (reservations.place(job, ask, key.needsJobSlot())) {
        case Reservations.Answer.Granted(Placement placement) -> {
          return new Place(ask, placement);
        }
        case Reservations.Answer.Refused(Obstacle.Reserved reserved) -> obstacles.add(reserved);
      }
    }
    return null;
  }

  private void served(Turn turn) {
    anyServed = true;
    offer(turn.shape());
    Shape next = turn.job().shape();
    if (next != null && !next.equals(turn.shape())) {
      offer(next);
      hopeful.add(next);
    }
  }

  private void offer(Shape shape) {
    lineup.set(shape, shape.first(longestSpan(shape)));
  }

  private long longestSpan(Shape shape) {
    Long longest = longestSpans.get(shape);
    return longest == null ? ActiveAttempt.NEVER : longest;
  }

  private void turnDown(Turn turn, List<Obstacle> obstacles) {
    Shape shape = turn.shape();
    long longestSpan = -1;
    for (Obstacle obstacle : obstacles) {
      // A shorter job of the same shape may end before the promised moment.
      if (obstacle instanceof Obstacle.Reserved reserved && reserved.moment() != null) {
        longestSpan = turn.job().span() - 1;
      }
    }
    boolean firstOfShape = longestSpans.put(shape, longestSpan) == null;
    offer(shape);
    if (firstOfShape) {
      cluster.shapes().setObstacle(shape, Collections.min(obstacles, BY_REASON));
    }
    if (anyHope()) {
      if (firstOfShape) {
        reserve(turn, obstacles);
      }
      countRefusal();
    }
  }

  private boolean anyHope() {
    while (!hopeful.isEmpty() && !hasHope(hopeful.getLast())) {
      hopeful.removeLast();
    }
    return !hopeful.isEmpty();
  }

  /**
   * Room only shrinks and reservations only grow, and all that were made so far are of jobs ahead.
   * So if they refuse the shape's shortest job, its turn would refuse them all, and need not come.
   */
  private boolean hasHope(Shape shape) {
    if (shape.isEmpty() || shape.shortest().span() > longestSpan(shape)) {
      return false;
    }
    List<Obstacle> obstacles = new ArrayList<>(1);
    if (findPlace(shape, shape.shortest(), obstacles) != null) {
      return true;
    }
    if (!longestSpans.containsKey(shape)) {
      cluster.shapes().setObstacle(shape, Collections.min(obstacles, BY_REASON));
    }
    for (Obstacle obstacle : obstacles) {
      if (preemptor.mayClaim(shape, obstacle)) {
        return true;
      }
    }
    return false;
  }

  /** A job that can start may be behind thousands that can neither start nor reserve any more. */
  private void countRefusal() {
    if (++refusals == thinOutAt) {
      thinOutAt *= 4;
      hopeful.removeIf(shape -> !hasHope(shape));
      Set<Shape> left = new HashSet<>(hopeful);
      lineUp(shape -> left.contains(shape) || mayReserve(shape));
    }
  }

  private boolean mayReserve(Shape shape) {
    return shape.key().asks().size() > 1
        || (shape.hasObstacle() && reserver.mayReserve(shape.obstacle()));
  }

  private void reserve(Turn turn, List<Obstacle> obstacles) {
    obstacles.stream()
        .filter(Obstacle::yieldsToEnds)
        .findFirst()
        .ifPresent(
            obstacle -> reserver.reserve(turn.job(), obstacle, turn.shape().key().needsJobSlot()));
  }
}
