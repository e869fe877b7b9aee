package dev.candor.scheduler.order;

import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Shape;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One user's turns in one leaf. Few users get a turn in a pass, so only those are sorted. */
final class UserLine {
  private final NavigableSet<Turn> sorted =
      new TreeSet<>((one, other) -> ActiveJob.IN_LINE.compare(one.job(), other.job()));
  private final Map<Shape, Turn> byShape = new HashMap<>();
  private List<Shape> unsorted;
  private @Nullable Turn first;

  /** Under which its leaf has it. */
  @Nullable Rank rank;

  UserLine(List<Shape> shapes) {
    this.unsorted = shapes;
    if (!shapes.isEmpty()) {
      Shape best = Collections.min(shapes, Shape.BY_FIRST_JOB);
      first = new Turn(best, best.first());
    }
  }

  @Nullable Turn first() {
    return first;
  }

  /** Makes the job speak for the shape; null takes the shape out. Returns whether that is new. */
  boolean set(Shape shape, @Nullable ActiveJob job) {
    Turn turn = job == null ? null : new Turn(shape, job);
    if (turn != null && turn.equals(first)) {
      return false;
    }
    for (Shape each : unsorted) {
      if (!each.isEmpty()) {
        put(new Turn(each, each.first()));
      }
    }
    unsorted = List.of();
    Turn old = byShape.remove(shape);
    if (old != null) {
      sorted.remove(old);
    }
    if (turn != null) {
      put(turn);
    }
    first = sorted.isEmpty() ? null : sorted.first();
    return true;
  }

  private void put(Turn turn) {
    byShape.put(turn.shape(), turn);
    sorted.add(turn);
  }
}
