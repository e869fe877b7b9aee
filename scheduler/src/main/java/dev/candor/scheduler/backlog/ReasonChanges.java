package dev.candor.scheduler.backlog;

import dev.candor.model.event.Event;
import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitReason;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveSharedClock;
import dev.candor.scheduler.jobs.ActiveWaitClock;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Moves the clocks of shapes to the reasons that a pass has found. Those that have their cohort's
 * reason follow one shared clock, and change as one.
 *
 * @param unsaved takes the clocks whose rows must be written
 */
record ReasonChanges(
    Set<ActiveWaitClock> unsaved,
    LongSupplier ids,
    Function<ActiveJob, Wait> explain,
    List<Event> events,
    long now) {

  /** Shapes part before their cohort changes and join after, so each sees only a real change. */
  void apply(Shapes shapes) {
    List<Shape> changed = shapes.takeChanged();
    changed.forEach(this::partIfAlone);
    shapes.takeChangedCohorts().forEach(this::change);
    changed.addAll(shapes.takeChanged());
    for (Shape shape : changed) {
      ActiveWaitClock clock = shape.clock();
      if (clock != null && clock.followed() == null) {
        change(shape, clock);
        joinIfAlike(shape, clock);
      }
    }
  }

  private void partIfAlone(Shape shape) {
    ActiveWaitClock clock = shape.clock();
    if (clock != null && clock.followed() != null && !(shape.followsCohort() && isAlike(shape))) {
      clock.unfollow();
      save(clock);
    }
  }

  private void joinIfAlike(Shape shape, ActiveWaitClock clock) {
    Cohort cohort = shape.cohort();
    if (cohort.size() > 1 && isAlike(shape)) {
      ActiveSharedClock shared = cohort.clock();
      if (shared == null || shared.followers() == 0) {
        shared = new ActiveSharedClock(ids.getAsLong(), clock.reason(), clock.forJob(), now);
        cohort.setClock(shared);
      }
      clock.follow(shared, now);
      save(clock);
    }
  }

  private static boolean isAlike(Shape shape) {
    Obstacle common = shape.cohort().obstacle();
    return common != null && says(shape.obstacle(), common.reason(), common.forJob());
  }

  private static boolean says(Obstacle obstacle, WaitReason reason, @Nullable Long forJob) {
    return obstacle.reason() == reason && Objects.equals(obstacle.forJob(), forJob);
  }

  private void change(Cohort cohort) {
    ActiveSharedClock shared = cohort.clock();
    Obstacle obstacle = cohort.obstacle();
    if (shared == null
        || obstacle == null
        || says(obstacle, shared.state().reason(), shared.forJob())) {
      return;
    }
    boolean isNew = shared.change(obstacle.reason(), obstacle.forJob(), now);
    if (isNew && shared.followers() > 0) {
      events.add(new Event.SharedClockChanged(shared.state()));
    }
    if (shared.jobs() > 0) {
      Shape sample =
          cohort.shapes().stream().filter(Shape::hasJobsOnSharedClock).findFirst().orElseThrow();
      tell(shared.state().id(), sample, shared.jobs());
    }
  }

  private void change(Shape shape, ActiveWaitClock clock) {
    Obstacle obstacle = shape.obstacle();
    if (says(obstacle, clock.reason(), clock.forJob())) {
      return;
    }
    clock.setForJob(obstacle.forJob());
    if (clock.reason() != obstacle.reason()) {
      clock.change(obstacle.reason(), now);
      save(clock);
    }
    if (clock.jobs() > 0) {
      tell(clock.id(), shape, clock.jobs());
    }
  }

  private void save(ActiveWaitClock clock) {
    if (clock.jobs() > 0) {
      unsaved.add(clock);
    }
  }

  private void tell(long clock, Shape shape, int jobs) {
    ActiveJob first = shape.firstOnClock();
    events.add(new Event.ReasonChanged(now, clock, first.job(), jobs, explain.apply(first)));
  }
}
