package dev.candor.scheduler.backlog;

import static java.util.Objects.requireNonNull;

import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveSharedClock;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.queues.QueueUser;
import dev.candor.scheduler.room.Tally;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The shapes that differ only by user and leaf, where nothing tells those apart. Until room is kept
 * for someone they have one obstacle, so a pass looks at cohorts and not at every shape.
 */
public final class Cohort {
  /**
   * What its shapes have in common.
   *
   * @param leaf null for all that are not {@link LeafBacklog apart}
   * @param user set only for one who has a limit of their own
   */
  record Key(
      @Nullable Queue leaf,
      @Nullable String user,
      List<Ask> asks,
      Cap cap,
      boolean needsJobSlot,
      List<Long> timeLimits) {
    static Key of(Shape.Key shape, boolean apart) {
      return new Key(
          apart || shape.limitedAlone() ? shape.queueUser().leaf() : null,
          shape.limitedAlone() ? shape.queueUser().user() : null,
          shape.asks(),
          shape.cap(),
          shape.needsJobSlot(),
          shape.timeLimits());
    }
  }

  private static final Comparator<ActiveJob> SHORTEST_FIRST =
      Comparator.comparingLong(ActiveJob::span).thenComparingLong(ActiveJob::id);

  private static final int MOST_LOOKS_BEFORE_SLEEP = 64;

  private final Key key;

  // A pass reads these of every cohort that is awake, and so finds them without leaving it.
  private final List<Ask> asks;
  private final boolean isUnbound;
  private final boolean needsJobSlot;
  private @Nullable QueueUser sampleUser;
  private long shortestSpan;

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
  private @Nullable ActiveSharedClock clock;

  private @Nullable Sleepers sleepers;
  private boolean listed;

  // What it has lacked at each of the last so many looks.
  private int lackedSlot;
  private long lackedAmount;
  private int lacks;

  /**
   * It doubles with each waking, since one that keeps changing costs more to wake than to look at.
   */
  private int looksBeforeSleep = 4;

  Cohort(Key key) {
    this.key = key;
    this.asks = key.asks();
    this.needsJobSlot = key.needsJobSlot();
    this.isUnbound = key.cap() == Cap.NONE && key.timeLimits().isEmpty();
  }

  public boolean isEmpty() {
    return sampleUser == null;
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
    return asks;
  }

  /** One of its users, who has the same limits and rights as any other. */
  public QueueUser sampleUser() {
    return requireNonNull(sampleUser);
  }

  public boolean needsJobSlot() {
    return needsJobSlot;
  }

  public long shortestSpan() {
    return shortestSpan;
  }

  /**
   * Whether only the nodes decide its obstacle, which is then that of all such cohorts with its
   * asks.
   */
  public boolean isUnlimited() {
    return isUnbound && sampleUser().limited().isEmpty();
  }

  /**
   * Whether a lack of room would be its obstacle for as long as the free total and its limits say
   * so.
   */
  public boolean maySleep() {
    Ask ask = asks.getFirst();
    return isUnbound
        && asks.size() == 1
        && ask.needs().size() == 1
        && !ask.mindsNeighbours()
        && !ask.meetsWindows();
  }

  /** Counts a look, and returns whether it has lacked the same resource at enough in a row. */
  boolean hasLackedLong() {
    Tally total = asks.getFirst().total();
    Tally free = asks.getFirst().freeTotal();
    if (total.get(lackedSlot) <= free.get(lackedSlot)) {
      lackedSlot = free.firstLack(total);
      lacks = 0;
    }
    lackedAmount = total.get(lackedSlot);
    return ++lacks >= looksBeforeSleep;
  }

  int lackedSlot() {
    return lackedSlot;
  }

  long lackedAmount() {
    return lackedAmount;
  }

  /** Null while it is awake. */
  @Nullable Sleepers sleepers() {
    return sleepers;
  }

  void setSleepers(@Nullable Sleepers next) {
    sleepers = next;
    lacks = 0;
    looksBeforeSleep =
        next == null ? Math.min(2 * looksBeforeSleep, MOST_LOOKS_BEFORE_SLEEP) : looksBeforeSleep;
  }

  /** Returns whether it was not in the list of those that are awake. */
  boolean joinsList() {
    boolean joins = !listed;
    listed = true;
    return joins;
  }

  /** Returns whether it has no more place there. */
  boolean leavesList() {
    listed = sleepers == null && size > 0;
    return !listed;
  }

  /** No job here has a higher one that lets it preempt. */
  public int highestPriority() {
    return highestPriority;
  }

  /**
   * For the shapes that have none of their own. Null while they fit and nothing keeps them back.
   */
  public @Nullable Obstacle obstacle() {
    return obstacle;
  }

  /** Null until two of its shapes have had one reason. */
  @Nullable ActiveSharedClock clock() {
    return clock;
  }

  void setClock(ActiveSharedClock shared) {
    clock = shared;
  }

  /** Counting the empty ones. */
  int size() {
    return size;
  }

  Key key() {
    return key;
  }

  /** Counts a shape in (+1) or out (-1), and returns how many it has. */
  int countShape(int sign) {
    size += sign;
    return size;
  }

  /** Returns whether that is its highest so far. */
  boolean notePriority(int priority) {
    boolean higher = key.leaf() != null && priority > highestPriority;
    highestPriority = higher ? priority : highestPriority;
    return higher;
  }

  /** Follows a change of the shape's shortest job, which is null while it has none here. */
  void reindex(Shape shape, @Nullable ActiveJob before, @Nullable ActiveJob after) {
    Shapes.move(shape, byShortest, before, after);
    Map.Entry<ActiveJob, Shape> first = byShortest.firstEntry();
    sampleUser = first == null ? null : first.getValue().queueUser();
    if (first != null) {
      sample = first.getValue().key();
      shortestSpan = first.getKey().span();
    }
  }

  /** Returns whether this is its first change since {@link #takeChange}. */
  boolean setObstacle(@Nullable Obstacle next) {
    if (Objects.equals(next, obstacle)) {
      return false;
    }
    boolean first = !touched;
    touched = true;
    obstacle = next;
    lacks = 0;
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
