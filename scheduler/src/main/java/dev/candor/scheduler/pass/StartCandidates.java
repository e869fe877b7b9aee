package dev.candor.scheduler.pass;

import dev.candor.scheduler.backlog.Cohort;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.backlog.Shapes;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.order.Turn;
import dev.candor.scheduler.preemption.Preemptor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which waiting jobs may yet start or claim something in this pass.
 *
 * <p>Within a pass room only shrinks and reservations only grow, and all that were made so far are
 * of jobs ahead. So if they refuse the shortest job of a cohort, they would refuse every other when
 * its turn came, and those turns need not come.
 */
final class StartCandidates {
  private static final Comparator<Obstacle> BY_REASON = Comparator.comparing(Obstacle::reason);

  private final Shapes shapes;
  private final FitCheck check;
  private final Placer placer;
  private final Preemptor preemptor;

  /** Every cohort that is a candidate, and some that have since ceased to be. */
  private final List<Cohort> cohorts = new ArrayList<>();

  /** The longest span still worth trying in a shape, once a job of it has been turned down. */
  private final Map<Shape, Long> longestSpans = new HashMap<>();

  /** The cohorts of those shapes. */
  private final Set<Cohort> turnedDown = new HashSet<>();

  StartCandidates(Shapes shapes, FitCheck check, Placer placer, Preemptor preemptor) {
    this.shapes = shapes;
    this.check = check;
    this.placer = placer;
    this.preemptor = preemptor;
  }

  /** Records each cohort's obstacle, leaving aside what may be kept for others. */
  void survey() {
    shapes.forgetOwnObstacles();
    shapes
        .cohorts()
        .wakeUnless(sleepers -> check.leavesAlone(sleepers) && !preemptor.mayHaveGrounds(sleepers));
    // Thousands of cohorts may have the same asks.
    Map<Ask, Optional<Obstacle>> ofNodes = new HashMap<>();
    for (Cohort cohort : shapes.cohorts().awake()) {
      if (!cohort.isEmpty()) {
        survey(cohort, ofNodes);
      }
    }
  }

  private void survey(Cohort cohort, Map<Ask, Optional<Obstacle>> ofNodes) {
    Obstacle first = null;
    boolean fits = false;
    boolean hasGrounds = false;
    boolean mayClaim = false;
    for (Ask ask : cohort.asks()) {
      Obstacle found =
          cohort.isUnlimited()
              ? ofNodes
                  .computeIfAbsent(
                      ask, _ -> Optional.ofNullable(check.obstacle(cohort.sample(), ask)))
                  .orElse(null)
              : check.obstacle(cohort.sample(), ask);
      fits |= found == null;
      if (found != null && preemptor.hasGrounds(cohort, found)) {
        hasGrounds = true;
        mayClaim |= cohort.shapes().stream().anyMatch(shape -> preemptor.mayClaim(shape, found));
      }
      if (found != null && (first == null || BY_REASON.compare(found, first) < 0)) {
        first = found;
      }
    }
    shapes.setObstacle(cohort, first);
    if (fits || mayClaim) {
      cohorts.add(cohort);
    } else if (first instanceof Obstacle.NoRoom && !hasGrounds && cohort.maySleep()) {
      shapes.cohorts().noteLack(cohort);
    }
  }

  /** For a cohort that a job has moved to. */
  void add(Cohort cohort) {
    cohorts.add(cohort);
  }

  /** As of the last {@link #anyLeft}. */
  boolean isEmpty() {
    return cohorts.isEmpty();
  }

  /** Drops cohorts that are no candidates any more, until it finds one that is. */
  boolean anyLeft() {
    while (!cohorts.isEmpty() && inCohort(cohorts.getLast(), 1).isEmpty()) {
      cohorts.removeLast();
    }
    return !cohorts.isEmpty();
  }

  /** The shapes that are still candidates. It stops looking once it has found so many. */
  List<Shape> left(int most) {
    List<Shape> left = new ArrayList<>();
    for (int i = 0; i < cohorts.size() && left.size() < most; i++) {
      left.addAll(inCohort(cohorts.get(i), most - left.size()));
    }
    return left;
  }

  /** The shape's first job that is still worth a turn. */
  @Nullable ActiveJob next(Shape shape) {
    return shape.first(longestSpan(shape));
  }

  boolean wasTurnedDown(Shape shape) {
    return longestSpans.containsKey(shape);
  }

  void turnDown(Turn turn, List<Obstacle> obstacles) {
    long longestSpan = preemptor.favoursShorter(turn) ? turn.shape().shortest().span() : -1;
    for (Obstacle obstacle : obstacles) {
      // A shorter job of the same shape may end before the promised moment.
      if (obstacle instanceof Obstacle.Reserved reserved && reserved.moment() != null) {
        longestSpan = turn.job().span() - 1;
      }
    }
    turnedDown.add(turn.shape().cohort());
    if (longestSpans.put(turn.shape(), longestSpan) == null) {
      shapes.setOwnObstacle(turn.shape(), Collections.min(obstacles, BY_REASON));
    }
  }

  /** Gives the shape no more turns, and records nothing. */
  void passOver(Shape shape) {
    longestSpans.put(shape, -1L);
    turnedDown.add(shape.cohort());
  }

  private long longestSpan(Shape shape) {
    Long longest = longestSpans.get(shape);
    return longest == null ? ActiveAttempt.NEVER : longest;
  }

  private boolean isSpent(Shape shape) {
    return shape.shortest().span() > longestSpan(shape);
  }

  private boolean has(Cohort cohort, ActiveJob job) {
    Shape shape = shapes.of(job);
    return shape != null && shape.cohort().equals(cohort);
  }

  private List<Shape> inCohort(Cohort cohort, int most) {
    Obstacle.Reserved known =
        cohort.isEmpty() || turnedDown.contains(cohort) ? null : placer.knownRefusal(cohort);
    if (known != null && !has(cohort, known.holder()) && !preemptor.hasGrounds(cohort, known)) {
      shapes.setObstacle(cohort, known);
      return List.of();
    }
    List<Shape> found = new ArrayList<>();
    List<Obstacle> obstacles = new ArrayList<>();
    boolean refused = false;
    for (Shape shape : cohort.shapes()) {
      if (found.size() == most) {
        break;
      }
      if (isSpent(shape)) {
        continue;
      }
      if (!refused) {
        obstacles.clear();
        if (placer.find(shape, shape.shortest(), obstacles) != null) {
          found.add(shape);
          continue;
        }
        refused = !wasTurnedDown(shape);
        if (refused) {
          shapes.setObstacle(cohort, Collections.min(obstacles, BY_REASON));
        }
        obstacles.removeIf(obstacle -> !preemptor.hasGrounds(cohort, obstacle));
      }
      if (refused && obstacles.isEmpty()) {
        break;
      }
      if (obstacles.stream().anyMatch(obstacle -> preemptor.mayClaim(shape, obstacle))) {
        found.add(shape);
      }
    }
    return found;
  }
}
