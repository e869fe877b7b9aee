package dev.candor.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.queues.Member;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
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
   * @param atMaxParallel whether they run as many tasks as they may
   * @param needsJobSlot whether a start would count against a cap on running jobs
   */
  public record Key(Member member, List<Ask> asks, boolean atMaxParallel, boolean needsJobSlot) {}

  private final Key key;

  /** The jobs by their span, so that backfill finds the short ones without visiting the rest. */
  private final NavigableMap<Long, NavigableSet<ActiveJob>> lanes = new TreeMap<>();

  @Nullable Clock clock;
  private @Nullable Obstacle obstacle;

  /** The first in line, unless it has yet to be looked for. */
  private @Nullable ActiveJob head;

  Shape(Key key) {
    this.key = key;
  }

  public Key key() {
    return key;
  }

  public Member member() {
    return key.member();
  }

  /** What the last pass found. */
  public Obstacle obstacle() {
    return requireNonNull(obstacle);
  }

  public void setObstacle(Obstacle obstacle) {
    this.obstacle = obstacle;
  }

  public boolean isEmpty() {
    return lanes.isEmpty();
  }

  /** The first job in line among those whose span is at most this. */
  public @Nullable ActiveJob first(long longestSpan) {
    if (head == null) {
      head = search(ActiveAttempt.NEVER);
    }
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
    return requireNonNull(first(ActiveAttempt.NEVER));
  }

  /** The first so many in line. */
  List<ActiveJob> firstFew(int count) {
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
    if (head != null && ActiveJob.IN_LINE.compare(job, head) < 0) {
      head = job;
    }
    lanes.computeIfAbsent(job.span(), _ -> new TreeSet<>(ActiveJob.IN_LINE)).add(job);
  }

  void remove(ActiveJob job) {
    head = job.equals(head) ? null : head;
    NavigableSet<ActiveJob> lane = requireNonNull(lanes.get(job.span()));
    lane.remove(job);
    if (lane.isEmpty()) {
      lanes.remove(job.span());
    }
  }
}
