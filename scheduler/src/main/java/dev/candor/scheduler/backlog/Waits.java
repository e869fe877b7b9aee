package dev.candor.scheduler.backlog;

import static java.util.Objects.requireNonNull;

import dev.candor.model.event.Event;
import dev.candor.model.history.ActivityView;
import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitReason;
import dev.candor.scheduler.claims.Claims;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveSharedClock;
import dev.candor.scheduler.jobs.ActiveWaitClock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps every waiting job on the clock of its reason. It runs once, at the end of a pass. */
public final class Waits {
  private record Gate(String queue, String user, WaitReason reason) {}

  /** A job between two clocks, with what it was last told. */
  private record Move(
      ActiveJob job, ActiveWaitClock to, @Nullable WaitReason reason, @Nullable Long forJob) {}

  private final Shapes shapes;
  private final Claims claims;
  private final Map<Gate, ActiveWaitClock> gates = new HashMap<>();
  private Set<ActiveWaitClock> unsaved = new LinkedHashSet<>();
  private final Map<String, Integer> byLeaf = new TreeMap<>();
  private long lastClockId;

  public Waits(Shapes shapes, Claims claims) {
    this.shapes = shapes;
    this.claims = claims;
  }

  /** How many jobs wait in each leaf that has any, as of the last pass. */
  public Map<String, Integer> byLeaf() {
    return Collections.unmodifiableMap(byLeaf);
  }

  /** The same by reason. */
  public List<ActivityView.Waiting> byLeafAndReason() {
    Map<String, Map<WaitReason, Integer>> counts = new TreeMap<>();
    Stream.concat(gates.values().stream(), shapes.all().map(Shape::clock))
        .filter(clock -> clock != null && clock.jobs() > 0)
        .forEach(
            clock ->
                counts
                    .computeIfAbsent(clock.queue(), _ -> new EnumMap<>(WaitReason.class))
                    .merge(clock.reason(), clock.jobs(), Integer::sum));
    List<ActivityView.Waiting> all = new ArrayList<>();
    counts.forEach(
        (leaf, reasons) ->
            reasons.forEach(
                (reason, jobs) -> all.add(new ActivityView.Waiting(leaf, reason, jobs))));
    return all;
  }

  public void settle(
      Collection<ActiveJob> changed,
      Function<ActiveJob, Wait> explain,
      List<Event> events,
      long now) {
    // Jobs leave before the reasons change and join after, so each sees only a real change.
    List<Move> moves = new ArrayList<>();
    for (ActiveJob job : changed) {
      ActiveWaitClock to = clockFor(job, now);
      if (!Objects.equals(to, job.waits().clock())) {
        if (to != null) {
          moves.add(new Move(job, to, job.waits().reason(), job.waits().forJob()));
        }
        leave(job, now);
      }
    }
    new ReasonChanges(unsaved, () -> ++lastClockId, explain, events, now).apply(shapes);
    for (Move move : moves) {
      ActiveJob job = move.job();
      job.waits().join(move.to(), move.reason() != move.to().reason(), now);
      count(move.to().queue(), 1);
      unsaved.add(move.to());

      if (move.reason() != move.to().reason()
          || !Objects.equals(move.forJob(), move.to().forJob())) {
        events.add(new Event.JobWaiting(now, job.job(), explain.apply(job)));
      }
    }
    for (ActiveWaitClock clock : unsaved) {
      ActiveSharedClock followed = clock.followed();
      events.add(
          new Event.ClockSaved(now, clock.save(), followed == null ? null : followed.state()));
    }
    unsaved = new LinkedHashSet<>();
  }

  public void leave(ActiveJob job, long now) {
    ActiveWaitClock clock = job.waits().clock();
    if (clock != null) {
      unsaved.add(clock);
      count(clock.queue(), -1);
      job.waits().leave(now);
    }
  }

  private void count(String queue, int jobs) {
    byLeaf.merge(queue, jobs, (before, change) -> before + change == 0 ? null : before + change);
  }

  private @Nullable ActiveWaitClock clockFor(ActiveJob job, long now) {
    if (job.hasEnded() || job.tasks().waiting() == 0) {
      return null;
    }
    String queue = job.leaf().path();
    String user = job.queueUser().user();
    WaitReason gate =
        job.tasks().claimed() > 0 ? claims.of(job).iterator().next().reason() : Shapes.gate(job);
    if (gate != null) {
      return gates.computeIfAbsent(
          new Gate(queue, user, gate),
          _ -> new ActiveWaitClock(++lastClockId, queue, user, gate, now));
    }
    Shape shape = requireNonNull(shapes.of(job));
    if (shape.clock() == null) {
      shape.setClock(new ActiveWaitClock(++lastClockId, queue, user, WaitReason.RESOURCES, now));
      shapes.touch(shape);
    }
    return shape.clock();
  }

  /**
   * Gives stored clocks back to the gates and shapes of their jobs, so that a restart rewrites only
   * the jobs whose clock no longer fits.
   *
   * @return those jobs
   */
  public List<ActiveJob> restore(
      Collection<ActiveWaitClock> clocks, Collection<ActiveJob> jobs, long now) {
    Set<ActiveWaitClock> unowned = new HashSet<>();
    for (ActiveWaitClock clock : clocks) {
      lastClockId = Math.max(lastClockId, clock.id());
      count(clock.queue(), clock.jobs());
      unsaved.add(clock);
      if (clock.reason().has(WaitReason.Trait.OWN)) {
        gates.put(new Gate(clock.queue(), clock.user(), clock.reason()), clock);
      } else {
        unowned.add(clock);
      }
    }
    for (ActiveJob job : jobs) {
      Shape shape = shapes.of(job);
      if (shape != null && shape.clock() == null && unowned.remove(job.waits().clock())) {
        shape.setClock(job.waits().clock());
      }
    }
    return jobs.stream()
        .filter(job -> !Objects.equals(clockFor(job, now), job.waits().clock()))
        .toList();
  }
}
