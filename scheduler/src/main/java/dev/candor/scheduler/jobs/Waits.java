package dev.candor.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.model.event.Event;
import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitReason;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps every waiting job on the clock of its reason. It runs once, at the end of a pass. */
final class Waits {
  private record Gate(String queue, String user, WaitReason reason) {}

  /** A job between two clocks, with what it was last told. */
  private record Move(
      ActiveJob job, Clock to, @Nullable WaitReason reason, @Nullable Long forJob) {}

  private final Shapes shapes;
  private final Map<Gate, Clock> gates = new HashMap<>();
  private Set<Clock> unsaved = new LinkedHashSet<>();
  final Map<String, Integer> byLeaf = new TreeMap<>();
  private long lastClockId;

  Waits(Shapes shapes) {
    this.shapes = shapes;
  }

  void settle(
      Collection<ActiveJob> changed,
      Function<ActiveJob, Wait> explain,
      List<Event> events,
      long now) {
    // Jobs leave before the reasons change and join after, so each sees only a real change.
    List<Move> moves = new ArrayList<>();
    for (ActiveJob job : changed) {
      Clock to = clockFor(job, now);
      if (!Objects.equals(to, job.waits.clock)) {
        if (to != null) {
          moves.add(new Move(job, to, job.waits.reason(), job.waits.forJob()));
        }
        leave(job, now);
      }
    }
    shapes.takeChanged().forEach(shape -> follow(shape, explain, events, now));
    for (Move move : moves) {
      ActiveJob job = move.job();
      job.waits.join(move.to(), now);
      count(move.to().queue(), 1);
      unsaved.add(move.to());
      if (move.reason() != move.to().reason) {
        job.waits.since = now;
      }
      if (move.reason() != move.to().reason || !Objects.equals(move.forJob(), move.to().forJob)) {
        events.add(new Event.JobWaiting(now, job.job(), explain.apply(job)));
      }
    }
    unsaved.forEach(clock -> events.add(new Event.ClockSaved(now, clock.save())));
    unsaved = new LinkedHashSet<>();
  }

  void leave(ActiveJob job, long now) {
    if (job.waits.clock != null) {
      unsaved.add(job.waits.clock);
      count(job.waits.clock.queue(), -1);
      job.waits.leave(now);
    }
  }

  private void count(String queue, int jobs) {
    byLeaf.merge(queue, jobs, (before, change) -> before + change == 0 ? null : before + change);
  }

  /** Moves the shape's clock to the reason that the pass found. */
  private void follow(
      Shape shape, Function<ActiveJob, Wait> explain, List<Event> events, long now) {
    Clock clock = shape.clock;
    Obstacle obstacle = shape.obstacle();
    Long forJob = obstacle.forJob();
    if (clock == null
        || (clock.reason == obstacle.reason() && Objects.equals(clock.forJob, forJob))) {
      return;
    }
    clock.forJob = forJob;
    if (clock.reason != obstacle.reason()) {
      clock.change(obstacle.reason(), now);
      if (clock.jobs > 0) {
        unsaved.add(clock);
      }
    }
    if (clock.jobs > 0) {
      ActiveJob first =
          clock.equals(shape.first().waits.clock)
              ? shape.first()
              : shape
                  .lanes()
                  .flatMap(Set::stream)
                  .filter(job -> clock.equals(job.waits.clock))
                  .findFirst()
                  .orElseThrow();
      events.add(
          new Event.ReasonChanged(now, clock.id, first.job(), clock.jobs, explain.apply(first)));
    }
  }

  private @Nullable Clock clockFor(ActiveJob job, long now) {
    if (job.ended || job.waiting() == 0) {
      return null;
    }
    String queue = job.leaf().path();
    String user = job.member().user();
    WaitReason gate = job.claimed > 0 ? job.claims.iterator().next().reason() : Shapes.gate(job);
    if (gate != null) {
      return gates.computeIfAbsent(
          new Gate(queue, user, gate), _ -> new Clock(++lastClockId, queue, user, gate, now));
    }
    Shape shape = requireNonNull(job.shape);
    if (shape.clock == null) {
      shape.clock = new Clock(++lastClockId, queue, user, WaitReason.RESOURCES, now);
      shapes.touch(shape);
    }
    return shape.clock;
  }

  /**
   * Gives stored clocks back to the gates and shapes of their jobs, so that a restart rewrites only
   * the jobs whose clock no longer fits.
   *
   * @return those jobs
   */
  List<ActiveJob> restore(Collection<Clock> clocks, Collection<ActiveJob> jobs, long now) {
    Set<Clock> unowned = new HashSet<>();
    for (Clock clock : clocks) {
      lastClockId = Math.max(lastClockId, clock.id);
      count(clock.queue(), clock.jobs);
      unsaved.add(clock);
      switch (clock.reason) {
        case HELD, DEPENDENCY, RETRY_BACKOFF, GANG_INCOMPLETE, PREEMPTION, DEFRAGMENTATION ->
            gates.put(new Gate(clock.queue(), clock.user, clock.reason), clock);
        case NO_MATCHING_NODE,
            GATED,
            UNSUPPORTED,
            VOLUMES,
            CONSTRAINTS,
            JOB_LIMIT,
            QUEUE_LIMIT,
            USER_LIMIT,
            NODES_UNAVAILABLE,
            RESERVED,
            FRAGMENTATION,
            RESOURCES,
            SCHEDULER_DOWN ->
            unowned.add(clock);
      }
    }
    for (ActiveJob job : jobs) {
      if (job.shape != null && job.shape.clock == null && unowned.remove(job.waits.clock)) {
        job.shape.clock = job.waits.clock;
      }
    }
    return jobs.stream()
        .filter(job -> !Objects.equals(clockFor(job, now), job.waits.clock))
        .toList();
  }
}
