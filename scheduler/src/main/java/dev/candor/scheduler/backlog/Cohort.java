package dev.candor.scheduler.backlog;

import static java.util.Objects.requireNonNull;

import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.queues.Queue;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The shapes that differ only by user, where no limit tells those users apart. Until room is kept
 * for someone they have one obstacle, so a pass looks at cohorts and not at every shape.
 */
public final class Cohort {
  /** {@code user} is set only for one who has a limit of their own. */
  record Key(
      Queue leaf,
      @Nullable String user,
      List<Ask> asks,
      Cap cap,
      boolean needsJobSlot,
      List<Long> timeLimits) {
    static Key of(Shape.Key shape) {
      return new Key(
          shape.queueUser().leaf(),
          shape.limitedAlone() ? shape.queueUser().user() : null,
          shape.asks(),
          shape.cap(),
          shape.needsJobSlot(),
          shape.timeLimits());
    }
  }

  private static final Comparator<ActiveJob> SHORTEST_FIRST =
      Comparator.comparingLong(ActiveJob::span).thenComparingLong(ActiveJob::id);

  private final Key key;

  /** Those that are not empty, by their shortest job. */
  private final NavigableMap<ActiveJob, Shape> byShortest = new TreeMap<>(SHORTEST_FIRST);

  /** How many shapes it has, counting those that have emptied since the last pass. */
  private int size;

  private Shape.@Nullable Key sample;
  private int highestPriority = Integer.MIN_VALUE;
  private @Nullable Obstacle obstacle;

  /** The obstacle that its shapes' clocks last followed. */
  private @Nullable Obstacle followed;

  private boolean touched;

  Cohort(Key key) {
    this.key = key;
  }

  public boolean isEmpty() {
    return byShortest.isEmpty();
  }

  /** Those with the shortest jobs first. */
  public Collection<Shape> shapes() {
    return byShortest.values();
  }

  /** The key of one of its shapes, which meets the same limits as any other. */
  public Shape.Key sample() {
    return requireNonNull(sample);
  }

  public List<Ask> asks() {
    return key.asks();
  }

  /** No job here has a higher one. */
  public int highestPriority() {
    return highestPriority;
  }

  /**
   * For the shapes that have none of their own. Null while they fit and nothing keeps them back.
   */
  public @Nullable Obstacle obstacle() {
    return obstacle;
  }

  Key key() {
    return key;
  }

  /** Counts a shape in (+1) or out (-1), and returns how many it has. */
  int countShape(int sign) {
    size += sign;
    return size;
  }

  void notePriority(int priority) {
    highestPriority = Math.max(highestPriority, priority);
  }

  /** Follows a change of the shape's shortest job. */
  void reindex(Shape shape, @Nullable ActiveJob before) {
    Shapes.move(shape, byShortest, before, shape.isEmpty() ? null : shape.shortest());
    if (!isEmpty()) {
      sample = byShortest.firstEntry().getValue().key();
    }
  }

  /** Returns whether this is its first change since {@link #takeChange}. */
  boolean setObstacle(@Nullable Obstacle next) {
    boolean first = !touched && !Objects.equals(next, obstacle);
    touched |= first;
    obstacle = next;
    return first;
  }

  /** Returns whether its shapes' reason may have changed since the last call. */
  boolean takeChange() {
    boolean changed =
        obstacle == null
            || followed == null
            || obstacle.reason() != followed.reason()
            || !Objects.equals(obstacle.forJob(), followed.forJob());
    touched = false;
    followed = obstacle;
    return changed;
  }
}
