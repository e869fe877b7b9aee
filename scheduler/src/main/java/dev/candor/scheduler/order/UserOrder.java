package dev.candor.scheduler.order;

import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.jobs.ActiveJob;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One user's turns in one leaf. Few get to take theirs, so they are drawn from the line as needed.
 */
final class UserOrder {
  private final NavigableMap<ActiveJob, Shape> line;
  private final Predicate<Shape> wanted;

  /** The shapes that no longer go by their place in the line, each with its turn if it has one. */
  private final Map<Shape, @Nullable Turn> placed = new HashMap<>();

  private final NavigableSet<Turn> sorted =
      new TreeSet<>((one, other) -> ActiveJob.IN_LINE.compare(one.job(), other.job()));

  /** The first of the other shapes. */
  private @Nullable Turn drawn;

  private @Nullable Turn first;

  /** The line has the user's shapes by their first job, and may change as those jobs start. */
  UserOrder(NavigableMap<ActiveJob, Shape> line, Predicate<Shape> wanted) {
    this.line = line;
    this.wanted = wanted;
    draw(line.firstEntry());
    this.first = drawn;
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
    Turn old = placed.put(shape, turn);
    if (old != null) {
      sorted.remove(old);
    }
    if (turn != null) {
      sorted.add(turn);
    }
    if (drawn != null && drawn.shape().equals(shape)) {
      draw(line.higherEntry(drawn.job()));
    }
    boolean drawnLeads =
        sorted.isEmpty()
            || (drawn != null && ActiveJob.IN_LINE.compare(drawn.job(), sorted.first().job()) < 0);
    first = drawnLeads ? drawn : sorted.first();
    return true;
  }

  private void draw(Map.@Nullable Entry<ActiveJob, Shape> from) {
    Map.Entry<ActiveJob, Shape> next = from;
    while (next != null && (placed.containsKey(next.getValue()) || !wanted.test(next.getValue()))) {
      next = line.higherEntry(next.getKey());
    }
    drawn = next == null ? null : new Turn(next.getValue(), next.getKey());
  }
}
