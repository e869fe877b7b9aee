package dev.candor.scheduler.backlog;

import static java.util.Objects.requireNonNull;

import dev.candor.model.resource.Resources;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveWaitClock;
import dev.candor.scheduler.jobs.RunHistory;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.queues.QueueUser;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The ready jobs of one user in one leaf that ask for the same. They lack the same thing, so a pass
 * decides once for them all; priority, age and time limit settle only which of them starts.
 */
public final class Shape {
  /**
   * What its jobs have in common.
   *
   * @param asks the whole gang, or one task of each group that has any ready
   * @param needsJobSlot whether a start would count against a cap on running jobs
   * @param limitedAlone whether the user has a limit of their own
   * @param timeLimits by group where a budget makes them matter, and else empty
   */
  public record Key(
      QueueUser queueUser,
      List<Ask> asks,
      Cap cap,
      boolean needsJobSlot,
      boolean limitedAlone,
      List<Long> timeLimits) {}

  private Cohort cohort;
  private final Key key;

  /** The jobs by their span, so that backfill finds the short ones without visiting the rest. */
  private final NavigableMap<Long, NavigableSet<ActiveJob>> lanes = new TreeMap<>();

  private @Nullable ActiveWaitClock clock;

  /**
   * Set if it had a turn in the last pass, and so may have met other reservations than its cohort.
   */
  private @Nullable Obstacle ownObstacle;

  /** Whether it has emptied, or its obstacle may have changed, since the last pass. */
  private boolean touched;

  private @Nullable ActiveJob head;
  private @Nullable ActiveJob shortest;
  private int size;

  Shape(Key key, Cohort cohort) {
    this.key = key;
    this.cohort = cohort;
  }

  public Cohort cohort() {
    return cohort;
  }

  void setCohort(Cohort next) {
    cohort = next;
  }

  public Key key() {
    return key;
  }

  public QueueUser queueUser() {
    return key.queueUser();
  }

  /** How long a task of one of its jobs will run. */
  public double likelyRun(ActiveJob job, RunHistory runs) {
    Resources request = key.asks().getFirst().needs().getFirst().demand().key().request();
    return runs.estimate(queueUser().user(), request, job.span()).likely();
  }

  /** Whether it could start, claim or reserve anything. */
  public boolean isWorthATurn() {
    Obstacle obstacle = cohort.obstacle();
    return obstacle == null || cohort.asks().size() > 1 || obstacle.yieldsToEnds();
  }

  /** What the last pass found. */
  public Obstacle obstacle() {
    return ownObstacle != null ? ownObstacle : requireNonNull(cohort.obstacle());
  }

  void setOwnObstacle(@Nullable Obstacle obstacle) {
    ownObstacle = obstacle;
  }

  @Nullable ActiveWaitClock clock() {
    return clock;
  }

  void setClock(@Nullable ActiveWaitClock clock) {
    this.clock = clock;
  }

  boolean followsCohort() {
    return clock != null
        && clock.followed() != null
        && Objects.equals(clock.followed(), cohort.clock());
  }

  boolean hasJobsOnSharedClock() {
    return followsCohort() && requireNonNull(clock).jobs() > 0;
  }

  /** Some of its jobs may be on another clock, as those with a claim are. */
  ActiveJob firstOnClock() {
    return Objects.equals(clock, first().waits().clock())
        ? first()
        : lanes()
            .flatMap(Set::stream)
            .filter(job -> Objects.equals(clock, job.waits().clock()))
            .findFirst()
            .orElseThrow();
  }

  /** Returns whether that is a change. */
  boolean setTouched(boolean next) {
    boolean changes = touched != next;
    touched = next;
    return changes;
  }

  public boolean isEmpty() {
    return head == null;
  }

  /** The first job in line among those whose span is at most this. */
  public @Nullable ActiveJob first(long longestSpan) {
    return head == null || head.span() <= longestSpan ? head : search(longestSpan);
  }

  private @Nullable ActiveJob search(long longestSpan) {
    ActiveJob first = null;
    for (NavigableSet<ActiveJob> lane : lanes.headMap(longestSpan, true).values()) {
      if (first == null || ActiveJob.IN_LINE.compare(lane.first(), first) < 0) {
        first = lane.first();
      }
    }
    return first;
  }

  public ActiveJob first() {
    return requireNonNull(head);
  }

  /** The first in line among the jobs with the shortest span. */
  public ActiveJob shortest() {
    return requireNonNull(shortest);
  }

  /**
   * Whether this one of its jobs is behind the shortest, or one with its own span. Whatever refuses
   * that job refuses this one too.
   */
  public boolean hasOneAheadOf(ActiveJob job) {
    return ActiveJob.IN_LINE.compare(shortest(), job) < 0
        || !requireNonNull(lanes.get(job.span())).first().equals(job);
  }

  public int size() {
    return size;
  }

  /** The first so many in line. */
  public List<ActiveJob> firstFew(int count) {
    if (count == 1) {
      return List.of(first()); // A look at every lane of every shape would be one at every job.
    }
    NavigableSet<ActiveJob> first = new TreeSet<>(ActiveJob.IN_LINE);
    for (NavigableSet<ActiveJob> lane : lanes.values()) {
      for (ActiveJob job : lane) {
        if (first.size() == count && ActiveJob.IN_LINE.compare(job, first.last()) > 0) {
          break;
        }
        first.add(job);
        if (first.size() > count) {
          first.pollLast();
        }
      }
    }
    return List.copyOf(first);
  }

  /** Its jobs, each set in order. Callers must not change them. */
  public Stream<NavigableSet<ActiveJob>> lanes() {
    return lanes.values().stream();
  }

  void add(ActiveJob job) {
    size++;
    lanes.computeIfAbsent(job.span(), _ -> new TreeSet<>(ActiveJob.IN_LINE)).add(job);
    head = head == null || ActiveJob.IN_LINE.compare(job, head) < 0 ? job : head;
    shortest = lanes.firstEntry().getValue().first();
  }

  void remove(ActiveJob job) {
    NavigableSet<ActiveJob> lane = requireNonNull(lanes.get(job.span()));
    lane.remove(job);
    size--;
    if (lane.isEmpty()) {
      lanes.remove(job.span());
    }
    head = job.equals(head) ? search(ActiveAttempt.NEVER) : head;
    shortest = lanes.isEmpty() ? null : lanes.firstEntry().getValue().first();
  }
}
