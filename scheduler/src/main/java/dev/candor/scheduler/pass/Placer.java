package dev.candor.scheduler.pass;

import dev.candor.scheduler.backlog.Cohort;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.reservation.Reservations;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds where a job can start now, given its limits and what is kept for others. */
record Placer(FitCheck check, Reservations reservations) {
  record Place(Ask ask, Placement placement) {}

  /** The first of the job's asks that can start now. Those before it add their obstacles. */
  @Nullable Place find(Shape shape, ActiveJob job, List<Obstacle> obstacles) {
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

  /**
   * What would refuse all of the cohort's jobs, if it has refused a shorter one that asks for the
   * same.
   */
  Obstacle.@Nullable Reserved knownRefusal(Cohort cohort) {
    Ask ask = cohort.asks().getFirst();
    return cohort.asks().size() == 1 && cohort.isUnlimited() && ask.fitsNow()
        ? reservations.knownRefusal(cohort.sampleUser().leaf(), ask, cohort.shortestSpan())
        : null;
  }
}
