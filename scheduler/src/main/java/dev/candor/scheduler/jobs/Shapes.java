package dev.candor.scheduler.jobs;

import dev.candor.model.job.WaitReason;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.queues.Member;
import java.util.ArrayList;
import java.util.Collection;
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

/** Files each job under its shape, or behind the gate that is its own affair. */
public final class Shapes {
  private static final List<WaitReason> GATES =
      List.of(
          WaitReason.HELD,
          WaitReason.DEPENDENCY,
          WaitReason.RETRY_BACKOFF,
          WaitReason.GANG_INCOMPLETE);

  private final Map<Shape.Key, Shape> shapes = new HashMap<>();
  private final Map<Cohort.Key, Cohort> cohorts = new LinkedHashMap<>();
  private final Map<Member, NavigableMap<ActiveJob, Shape>> lines = new LinkedHashMap<>();
  private final List<Shape> withOwnObstacle = new ArrayList<>();
  private final List<Shape> touched = new ArrayList<>();
  private final List<Cohort> touchedCohorts = new ArrayList<>();

  Shapes() {}

  /** Some may have emptied since the last pass. */
  public Collection<Cohort> cohorts() {
    return cohorts.values();
  }

  /** Each member's shapes, by their first job. Callers must not change them. */
  public Map<Member, NavigableMap<ActiveJob, Shape>> lines() {
    return lines;
  }

  public Stream<Shape> all() {
    return lines.values().stream().flatMap(line -> line.values().stream());
  }

  public int count() {
    return shapes.size();
  }

  public void setObstacle(Cohort cohort, @Nullable Obstacle obstacle) {
    if (!Objects.equals(obstacle, cohort.obstacle)) {
      cohort.obstacle = obstacle;
      if (!cohort.touched) {
        cohort.touched = true;
        touchedCohorts.add(cohort);
      }
    }
  }

  public void setOwnObstacle(Shape shape, Obstacle obstacle) {
    shape.ownObstacle = obstacle;
    withOwnObstacle.add(shape);
    touch(shape);
  }

  public void forgetOwnObstacles() {
    for (Shape shape : withOwnObstacle) {
      shape.ownObstacle = null;
      // One that is empty has been touched or dropped already.
      if (!shape.isEmpty()) {
        touch(shape);
      }
    }
    withOwnObstacle.clear();
  }

  void touch(Shape shape) {
    if (!shape.touched) {
      shape.touched = true;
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
      return Gathering.isIncomplete(job);
    }
    if (gate == WaitReason.RETRY_BACKOFF) {
      return job.claimed == 0 && !job.hasAnyReady();
    }
    return gate == WaitReason.HELD ? job.heldBy != null : !job.awaitedJobs.isEmpty();
  }

  /** Brings the job's shape up to date after any change to it. */
  void file(ActiveJob job, long now) {
    boolean ready = !job.ended && job.waiting() > 0 && gate(job) == null;
    job.readySince = ready ? job.readySince(now) : null;
    Shape.Key key =
        ready && !(job.claimed > 0 && job.isGathering()) ? key(job, job::hasReady) : null;
    if (job.shape != null && job.shape.key().equals(key)) {
      return;
    }
    unfile(job);
    if (key != null) {
      Shape shape = shapes.computeIfAbsent(key, this::create);
      job.shape = shape;
      shape.cohort().highestPriority = Math.max(shape.cohort().highestPriority, job.priority());
      reindex(shape, () -> shape.add(job));
    }
  }

  private Shape create(Shape.Key key) {
    Cohort cohort = cohorts.computeIfAbsent(Cohort.Key.of(key), Cohort::new);
    cohort.size++;
    return new Shape(key, cohort);
  }

  void unfile(ActiveJob job) {
    Shape shape = job.shape;
    if (shape != null) {
      job.shape = null;
      reindex(shape, () -> shape.remove(job));
      touch(shape);
    }
  }

  /**
   * Keeps the shape under its first job in its member's line, and under its shortest in its cohort.
   */
  private void reindex(Shape shape, Runnable change) {
    ActiveJob first = shape.isEmpty() ? null : shape.first();
    ActiveJob shortest = shape.isEmpty() ? null : shape.shortest();
    change.run();
    move(
        shape,
        lines.computeIfAbsent(shape.member(), _ -> new TreeMap<>(ActiveJob.IN_LINE)),
        first,
        shape.isEmpty() ? null : shape.first());
    move(shape, shape.cohort().byShortest, shortest, shape.isEmpty() ? null : shape.shortest());
    if (!shape.cohort().isEmpty()) {
      shape.cohort().sample = shape.cohort().byShortest.firstEntry().getValue().key();
    }
  }

  private static void move(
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
    Integer maxParallel = job.spec().maxParallel();
    return new Shape.Key(
        job.member(),
        asks,
        maxParallel != null && job.running + job.claimed >= maxParallel,
        !job.countedAsRunning && job.member().hasJobCap(),
        job.member().hasOwnLimit());
  }

  /** Drops the shapes that have emptied, and returns the others whose reason may have changed. */
  List<Shape> takeChanged() {
    for (Cohort cohort : touchedCohorts) {
      cohort.touched = false;
      Obstacle obstacle = cohort.obstacle;
      if (obstacle == null
          || cohort.followed == null
          || obstacle.reason() != cohort.followed.reason()
          || !Objects.equals(obstacle.forJob(), cohort.followed.forJob())) {
        cohort.shapes().forEach(this::touch);
      }
      cohort.followed = obstacle;
    }
    touchedCohorts.clear();
    List<Shape> changed = new ArrayList<>(touched.size());
    for (Shape shape : touched) {
      shape.touched = false;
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
    lines.computeIfPresent(shape.member(), (_, line) -> line.isEmpty() ? null : line);
    if (--shape.cohort().size == 0) {
      cohorts.remove(shape.cohort().key);
    }
  }
}
