package dev.candor.scheduler.backlog;

import dev.candor.model.job.WaitReason;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveSharedClock;
import dev.candor.scheduler.jobs.ActiveWaitClock;
import dev.candor.scheduler.jobs.Tasks;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.queues.QueueUser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Files each ready job under its shape. A job is not ready while it is behind a gate, such as a
 * hold.
 */
public final class Shapes {
  private static final List<WaitReason> GATES =
      Stream.of(WaitReason.values()).filter(each -> each.has(WaitReason.Trait.NOT_READY)).toList();

  private final Map<Shape.Key, Shape> shapes = new HashMap<>();
  private final Cohorts cohorts = new Cohorts();
  private final Map<Queue, LeafBacklog> leaves = new LinkedHashMap<>();
  private final Map<QueueUser, NavigableMap<ActiveJob, Shape>> lines = new LinkedHashMap<>();
  private final List<Shape> withOwnObstacle = new ArrayList<>();
  private final List<Shape> touched = new ArrayList<>();
  private final List<Cohort> touchedCohorts = new ArrayList<>();

  private final Map<ActiveJob, Shape> byJob = new HashMap<>();

  /** Null unless the job is ready, and has tasks that have no claim. */
  public @Nullable Shape of(ActiveJob job) {
    return byJob.get(job);
  }

  public Cohorts cohorts() {
    return cohorts;
  }

  /** Each user's shapes, by their first job. Callers must not change them. */
  public Map<QueueUser, NavigableMap<ActiveJob, Shape>> lines() {
    return lines;
  }

  public Stream<Shape> all() {
    return lines.values().stream().flatMap(line -> line.values().stream());
  }

  public int count() {
    return shapes.size();
  }

  public void setObstacle(Cohort cohort, @Nullable Obstacle obstacle) {
    if (cohort.setObstacle(obstacle)) {
      touchedCohorts.add(cohort);
    }
  }

  public void setOwnObstacle(Shape shape, Obstacle obstacle) {
    shape.setOwnObstacle(obstacle);
    withOwnObstacle.add(shape);
    touch(shape);
  }

  public void forgetOwnObstacles() {
    for (Shape shape : withOwnObstacle) {
      shape.setOwnObstacle(null);
      // An empty shape has been touched or dropped already.
      if (!shape.isEmpty()) {
        touch(shape);
      }
    }
    withOwnObstacle.clear();
  }

  void touch(Shape shape) {
    if (shape.setTouched(true)) {
      touched.add(shape);
    }
  }

  /** The reason that keeps a waiting job out of every shape, if there is one. */
  static @Nullable WaitReason gate(ActiveJob job) {
    for (WaitReason gate : GATES) {
      if (isBehind(job, gate)) {
        return gate;
      }
    }
    return null;
  }

  /** All such reasons, in order. */
  public static Stream<WaitReason> gates(ActiveJob job) {
    return GATES.stream().filter(gate -> isBehind(job, gate));
  }

  private static boolean isBehind(ActiveJob job, WaitReason gate) {
    if (gate == WaitReason.GANG_INCOMPLETE) {
      return job.lifecycle().unmetQuorum(job) > 0;
    }
    if (gate == WaitReason.RETRY_BACKOFF) {
      return hasNoTaskInLine(job)
          && (job.tasks().hasAnyDelayed() || job.awaited().taskByTask().isEmpty());
    }
    if (gate == WaitReason.DEPENDENCY) {
      return job.awaited().holdsAllTasks()
          || (!job.awaited().taskByTask().isEmpty()
              && !job.tasks().hasAnyDelayed()
              && hasNoTaskInLine(job));
    }
    return gate == WaitReason.HELD ? job.heldBy() != null : job.isEarly();
  }

  private static boolean hasNoTaskInLine(ActiveJob job) {
    return job.tasks().claimed() == 0 && !job.tasks().hasAnyReady();
  }

  /** Brings the job's shape up to date after any change to it. */
  public void file(ActiveJob job, long now) {
    Tasks tasks = job.tasks();
    boolean ready = !job.hasEnded() && tasks.waiting() > 0 && gate(job) == null;
    job.setReady(ready, now);
    Shape.Key key =
        ready && !(tasks.claimed() > 0 && job.startsAsOne()) ? key(job, tasks::hasReady) : null;
    Shape present = of(job);
    if (present != null && present.key().equals(key)) {
      return;
    }
    unfile(job);
    if (key != null) {
      Shape shape = shapes.computeIfAbsent(key, this::create);
      byJob.put(job, shape);
      leafOf(key).expect(job, shape);
      notePriority(shape.cohort(), job);
      reindex(shape, () -> shape.add(job));
    }
  }

  private void notePriority(Cohort cohort, ActiveJob job) {
    if (cohort.notePriority(job.priority())) {
      cohorts.wake(cohort);
    }
  }

  private LeafBacklog leafOf(Shape.Key key) {
    return leaves.computeIfAbsent(key.queueUser().leaf(), LeafBacklog::new);
  }

  private Shape create(Shape.Key key) {
    return new Shape(key, cohorts.join(Cohort.Key.of(key, leafOf(key).isApart())));
  }

  /** To be called when nodes or queues have changed. */
  public void forgetLayout() {
    cohorts.wakeUnless(_ -> false);
    leaves.values().forEach(LeafBacklog::forgetBounds);
  }

  /** Brings every shape into the cohort that its leaf's present limits and rights give it. */
  public void regroup(boolean priorityPreempts) {
    for (LeafBacklog leaf : leaves.values()) {
      if (leaf.review(priorityPreempts)) {
        leaf.shapes().forEach(shape -> regroup(shape, Cohort.Key.of(shape.key(), leaf.isApart())));
      }
    }
  }

  private void regroup(Shape shape, Cohort.Key key) {
    Cohort from = shape.cohort();
    Cohort to = cohorts.join(key);
    shape.setCohort(to);
    if (!shape.isEmpty()) {
      from.reindex(shape, shape.shortest(), null);
      to.reindex(shape, null, shape.shortest());
      notePriority(to, shape.first());
      touch(shape);
    }
    cohorts.leave(from);
  }

  public void unfile(ActiveJob job) {
    Shape shape = byJob.remove(job);
    if (shape != null) {
      reindex(shape, () -> shape.remove(job));
      touch(shape);
    }
  }

  /**
   * Keeps the shape under its first job in its user's line, and under its shortest in its cohort.
   */
  private void reindex(Shape shape, Runnable change) {
    ActiveJob first = shape.isEmpty() ? null : shape.first();
    ActiveJob shortest = shape.isEmpty() ? null : shape.shortest();
    change.run();
    move(
        shape,
        lines.computeIfAbsent(shape.queueUser(), _ -> new TreeMap<>(ActiveJob.IN_LINE)),
        first,
        shape.isEmpty() ? null : shape.first());
    shape.cohort().reindex(shape, shortest, shape.isEmpty() ? null : shape.shortest());
  }

  static void move(
      Shape shape, Map<ActiveJob, Shape> index, @Nullable ActiveJob from, @Nullable ActiveJob to) {
    if (!Objects.equals(from, to)) {
      if (from != null) {
        index.remove(from);
      }
      if (to != null) {
        index.put(to, shape);
      }
    }
  }

  /** The job's shape if it wanted these groups. Null if there are none, as when all have claims. */
  public static Shape.@Nullable Key key(ActiveJob job, IntPredicate groups) {
    List<Ask> asks = job.asks(groups);
    if (asks.isEmpty()) {
      return null;
    }

    return new Shape.Key(
        job.queueUser(),
        asks,
        Cap.of(job),
        !job.countsAsRunning() && job.queueUser().hasJobCap(),
        job.queueUser().hasOwnLimit(),
        job.queueUser().budgeted().isEmpty() ? List.of() : job.timeLimits());
  }

  /** The cohorts whose reason may have changed. Their shapes that go alone are touched. */
  List<Cohort> takeChangedCohorts() {
    List<Cohort> changed = new ArrayList<>();
    for (Cohort cohort : touchedCohorts) {
      if (cohort.takeChange()) {
        changed.add(cohort);
        ActiveSharedClock clock = cohort.clock();
        if (clock == null || clock.followers() < cohort.size()) {
          cohort.shapes().stream().filter(shape -> !shape.followsCohort()).forEach(this::touch);
        }
      }
    }
    touchedCohorts.clear();
    return changed;
  }

  /** Drops the shapes that have emptied, and returns the others whose reason may have changed. */
  List<Shape> takeChanged() {
    List<Shape> changed = new ArrayList<>(touched.size());
    for (Shape shape : touched) {
      shape.setTouched(false);
      if (shape.isEmpty()) {
        drop(shape);
      } else {
        changed.add(shape);
      }
    }
    touched.clear();
    return changed;
  }

  private void drop(Shape shape) {
    shapes.remove(shape.key());
    ActiveWaitClock clock = shape.clock();
    if (clock != null) {
      clock.unfollow();
    }
    lines.computeIfPresent(shape.queueUser(), (_, line) -> line.isEmpty() ? null : line);
    leaves.computeIfPresent(
        shape.queueUser().leaf(),
        (_, leaf) -> leaf.shapes().remove(shape) && leaf.shapes().isEmpty() ? null : leaf);
    cohorts.leave(shape.cohort());
  }
}
