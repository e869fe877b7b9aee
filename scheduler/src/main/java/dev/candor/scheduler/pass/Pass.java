package dev.candor.scheduler.pass;

import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Cluster;
import dev.candor.scheduler.jobs.Cohort;
import dev.candor.scheduler.jobs.Keeping;
import dev.candor.scheduler.jobs.NodeControl;
import dev.candor.scheduler.jobs.Obstacle;
import dev.candor.scheduler.jobs.Shape;
import dev.candor.scheduler.jobs.Starts;
import dev.candor.scheduler.order.Lineup;
import dev.candor.scheduler.order.Turn;
import dev.candor.scheduler.preemption.Preemptor;
import dev.candor.scheduler.preemption.Ration;
import dev.candor.scheduler.queues.Member;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.reservation.Reserver;
import java.util.ArrayList;
import java.util.List;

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

  /** Thinning must not cost more than the turns that it spares. */
  private static final int SHAPES_PER_REFUSAL = 8;

  private final Cluster cluster;
  private final Starts starts;
  private final Reservations reservations;
  private final Reserver reserver;
  private final Placer placer;
  private final Preemptor preemptor;
  private final Hopes hopes;
  private Lineup lineup;
  private int refusals;
  private int thinOutAt = PATIENCE;
  private boolean anyServed;
  private long wake = ActiveAttempt.NEVER;

  private Pass(Cluster cluster, Ration ration) {
    Check check = new Check(cluster);
    this.cluster = cluster;
    this.starts = new Starts(cluster);
    this.reservations = new Reservations(cluster);
    this.reserver = new Reserver(cluster, reservations, this::wakeAt);
    this.placer = new Placer(check, reservations);
    this.preemptor = new Preemptor(cluster, reservations, ration, this::wakeAt);
    this.hopes = new Hopes(cluster.shapes(), check, placer, preemptor);
    this.lineup = new Lineup(cluster);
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
      ration.beginPass(cluster.now());
      pass = new Pass(cluster, ration);
      pass.decide();
    } while (pass.anyServed);
    nextDeadline = Math.min(nextDeadline, new Keeping(cluster).nextTimeout());
    return Math.min(
        Math.min(pass.wake, ration.nextTry()), Math.min(nextDeadline, cluster.nextRetry()));
  }

  /** The reservations that the waiting jobs would be given now. Nothing changes. */
  public static Reservations preview(Cluster cluster) {
    Pass pass = new Pass(cluster, new Ration());
    pass.lineUp();
    for (Turn turn = pass.lineup.first(); turn != null; turn = pass.lineup.first()) {
      List<Obstacle> obstacles = new ArrayList<>();
      pass.placer.find(turn.shape(), turn.job(), obstacles);
      pass.reserve(turn, obstacles);
      pass.hopes.passOver(turn.shape());
      pass.offer(turn.shape());
      pass.countRefusal();
    }
    return pass.reservations;
  }

  private void wakeAt(long time) {
    wake = Math.min(wake, time);
  }

  private void decide() {
    hopes.survey();
    if (!hopes.areOver()) {
      lineUp();
    }
    for (Turn turn = lineup.first(); turn != null && !hopes.areOver(); turn = lineup.first()) {
      take(turn);
    }
  }

  private void lineUp() {
    cluster
        .shapes()
        .lines()
        .forEach((member, line) -> lineup.add(member, line, Pass::isInTheRunning));
  }

  /** Whether it could start, claim or reserve anything. */
  private static boolean isInTheRunning(Shape shape) {
    Obstacle obstacle = shape.cohort().obstacle();
    return obstacle == null || shape.cohort().asks().size() > 1 || obstacle.yieldsToEnds();
  }

  private void take(Turn turn) {
    ActiveJob job = turn.job();
    boolean needsJobSlot = turn.shape().key().needsJobSlot();
    List<Obstacle> obstacles = new ArrayList<>();
    Placer.Place place = placer.find(turn.shape(), job, obstacles);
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

  private void served(Turn turn) {
    anyServed = true;
    offer(turn.shape());
    Shape next = turn.job().shape();
    if (next != null && !next.equals(turn.shape())) {
      offer(next);
      hopes.add(next.cohort());
    }
  }

  private void offer(Shape shape) {
    lineup.set(shape, hopes.next(shape));
  }

  private void turnDown(Turn turn, List<Obstacle> obstacles) {
    boolean firstOfShape = !hopes.wasTurnedDown(turn.shape());
    hopes.turnDown(turn, obstacles);
    offer(turn.shape());
    if (hopes.anyLeft()) {
      if (firstOfShape) {
        reserve(turn, obstacles);
      }
      countRefusal();
    }
  }

  /** A job that can start may be behind thousands that can neither start nor reserve any more. */
  private void countRefusal() {
    if (++refusals < thinOutAt) {
      return;
    }
    thinOutAt *= 4;
    int most = SHAPES_PER_REFUSAL * refusals;
    List<Shape> left = hopes.left(most);
    for (Cohort cohort : cluster.shapes().cohorts()) {
      if (left.size() < most && mayReserve(cohort)) {
        left.addAll(cohort.shapes());
      }
    }
    if (left.size() < most) {
      lineup = new Lineup(cluster);
      left.forEach(this::offer);
    }
  }

  private boolean mayReserve(Cohort cohort) {
    Obstacle obstacle = cohort.obstacle();
    return obstacle == null || cohort.asks().size() > 1 || reserver.mayReserve(obstacle);
  }

  private void reserve(Turn turn, List<Obstacle> obstacles) {
    obstacles.stream()
        .filter(Obstacle::yieldsToEnds)
        .findFirst()
        .ifPresent(
            obstacle -> reserver.reserve(turn.job(), obstacle, turn.shape().key().needsJobSlot()));
  }
}
