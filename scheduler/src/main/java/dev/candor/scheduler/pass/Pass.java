package dev.candor.scheduler.pass;

import dev.candor.model.config.PreemptionRule;
import dev.candor.scheduler.backlog.Cohort;
import dev.candor.scheduler.backlog.Cohorts;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.backlog.Sleepers;
import dev.candor.scheduler.control.Controls;
import dev.candor.scheduler.control.Starts;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.order.SchedulingOrder;
import dev.candor.scheduler.order.Turn;
import dev.candor.scheduler.preemption.Preemptor;
import dev.candor.scheduler.preemption.SearchThrottle;
import dev.candor.scheduler.queues.QueueUser;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.reservation.Reserver;
import dev.candor.scheduler.state.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gives turns in order until nothing more can start, and leaves every shape with its obstacle.
 *
 * <p>Reservations are made afresh each time, so a job holds one only while the order says it
 * should. They matter only to later jobs that could start or claim, so the pass stops as soon as no
 * such job is left.
 */
public final class Pass {
  /** After so many refusals, and at four times as many, hopeless shapes leave the order. */
  private static final int REFUSALS_BEFORE_PRUNING = 32;

  /** Finding those shapes must not cost more than the turns that it saves. */
  private static final int SHAPES_PER_REFUSAL = 8;

  private final Cluster cluster;

  private final Reservations reservations;
  private final Reserver reserver;
  private final Placer placer;
  private final Preemptor preemptor;
  private final StartCandidates candidates;
  private SchedulingOrder order;
  private int refusals;
  private int pruneAt = REFUSALS_BEFORE_PRUNING;
  private boolean anyServed;
  private long wake = ActiveAttempt.NEVER;

  private Pass(Cluster cluster, SearchThrottle throttle) {
    FitCheck check = new FitCheck(cluster);
    this.cluster = cluster;

    this.reservations = new Reservations(cluster);
    this.reserver = new Reserver(cluster, reservations, this::wakeAt);
    this.placer = new Placer(check, reservations);
    this.preemptor = new Preemptor(cluster, reservations, throttle, this::wakeAt);
    this.candidates = new StartCandidates(cluster.shapes(), check, placer, preemptor);
    this.order = new SchedulingOrder(cluster);
  }

  /**
   * Returns when another pass is due even if nothing happens, or {@link ActiveAttempt#NEVER}.
   *
   * <p>Starts change the order, and so who should have been kept back for whom. The pass is then
   * made again, so that another at the same moment would do nothing.
   */
  public static long run(Cluster cluster, Controls controls, SearchThrottle throttle) {
    cluster.beginPass();
    long nextDeadline = controls.nodes().enforceDeadlines();
    nextDeadline = Math.min(nextDeadline, controls.judge().review());
    controls.windows().clearOpened();
    controls.starts().honourClaims();
    controls.placeholders().review();
    Pass pass;
    do {
      controls.jobs().releaseFollowersOfStarted();
      throttle.beginPass(cluster.now());
      pass = new Pass(cluster, throttle);
      pass.decide(controls.starts());
    } while (pass.anyServed);
    nextDeadline = Math.min(nextDeadline, controls.placeholders().nextTimeout());
    nextDeadline = Math.min(nextDeadline, cluster.nextNotBefore());
    nextDeadline = Math.min(nextDeadline, cluster.jobs().prerequisites().nextEndOfDelay());
    nextDeadline = Math.min(nextDeadline, cluster.windows().nextMoment());
    nextDeadline = Math.min(nextDeadline, cluster.localities().nextMoment());
    if (cluster.shapes().count() > 0) {
      nextDeadline = Math.min(nextDeadline, cluster.budgets().nextRenewal());
    }
    return Math.min(
        Math.min(pass.wake, throttle.nextTry()),
        Math.min(nextDeadline, cluster.jobs().nextRetry()));
  }

  /** The reservations that the waiting jobs would be given now. Nothing changes. */
  public static Reservations preview(Cluster cluster) {
    Pass pass = new Pass(cluster, new SearchThrottle());
    pass.lineUp();
    for (Turn turn = pass.order.first(); turn != null; turn = pass.order.first()) {
      List<Obstacle> obstacles = new ArrayList<>();
      pass.placer.find(turn.shape(), turn.job(), obstacles);
      pass.reserve(turn, obstacles);
      pass.candidates.passOver(turn.shape());
      pass.offer(turn.shape());
      pass.countRefusal();
    }
    return pass.reservations;
  }

  private void wakeAt(long time) {
    wake = Math.min(wake, time);
  }

  private void decide(Starts starts) {
    cluster.shapes().regroup(cluster.config().preemptionRules().contains(PreemptionRule.PRIORITY));
    candidates.survey();
    if (!candidates.isEmpty()) {
      lineUp();
    }
    for (Turn turn = order.first(); turn != null && !candidates.isEmpty(); turn = order.first()) {
      take(turn, starts);
    }
  }

  private void lineUp() {
    cluster
        .shapes()
        .lines()
        .forEach((queueUser, line) -> order.add(queueUser, line, Shape::isWorthATurn));
  }

  private void take(Turn turn, Starts starts) {
    ActiveJob job = turn.job();
    boolean needsJobSlot = turn.shape().key().needsJobSlot();
    List<Obstacle> obstacles = new ArrayList<>();
    Placer.Place place = placer.find(turn.shape(), job, obstacles);
    if (place != null) {
      reservations.consume(job, place.ask(), place.placement(), needsJobSlot);
      starts.start(job, place.placement());
      served(turn);
      order.sharesChanged(job.queueUser());
      return;
    }
    for (Obstacle obstacle : obstacles) {
      List<QueueUser> affected = preemptor.claim(job, obstacle, needsJobSlot, starts);
      if (!affected.isEmpty()) {
        served(turn);
        affected.forEach(order::sharesChanged);
        return;
      }
    }
    turnDown(turn, obstacles);
  }

  private void served(Turn turn) {
    anyServed = true;
    offer(turn.shape());
    Shape next = cluster.shapes().of(turn.job());
    if (next != null && !next.equals(turn.shape())) {
      offer(next);
      candidates.add(next.cohort());
    }
  }

  private void offer(Shape shape) {
    order.set(shape, candidates.next(shape));
  }

  private void turnDown(Turn turn, List<Obstacle> obstacles) {
    boolean firstOfShape = !candidates.wasTurnedDown(turn.shape());
    candidates.turnDown(turn, obstacles);
    offer(turn.shape());
    if (candidates.anyLeft()) {
      if (firstOfShape) {
        reserve(turn, obstacles);
      }
      countRefusal();
    }
  }

  /** A job that can start may be behind thousands that can neither start nor reserve any more. */
  private void countRefusal() {
    if (++refusals < pruneAt) {
      return;
    }
    pruneAt *= 4;
    int most = SHAPES_PER_REFUSAL * refusals;
    List<Shape> left = candidates.left(most);
    Cohorts cohorts = cluster.shapes().cohorts();
    Stream.concat(
            cohorts.awake().stream(),
            cohorts.sleepers().stream().filter(reserver::mayReserve).flatMap(Sleepers::cohorts))
        .takeWhile(_ -> left.size() < most)
        .filter(cohort -> !cohort.isEmpty() && mayReserve(cohort))
        .forEach(cohort -> left.addAll(cohort.shapes()));
    if (left.size() < most) {
      order = new SchedulingOrder(cluster);
      left.forEach(this::offer);
    }
  }

  private boolean mayReserve(Cohort cohort) {
    Obstacle obstacle = cohort.obstacle();
    return obstacle == null
        || cohort.asks().size() > 1
        || reserver.mayReserve(cohort.sampleUser().leaf(), obstacle);
  }

  private void reserve(Turn turn, List<Obstacle> obstacles) {
    obstacles.stream()
        .filter(Obstacle::yieldsToEnds)
        .findFirst()
        .ifPresent(
            obstacle -> reserver.reserve(turn.job(), obstacle, turn.shape().key().needsJobSlot()));
  }
}
