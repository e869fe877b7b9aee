package dev.candor.scheduler.jobs;

import static java.util.Objects.requireNonNull;

import dev.candor.model.job.WaitReason;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.queues.Member;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Files each job under its shape, or behind the gate that is its own affair. */
public final class Shapes {
  private static final List<WaitReason> GATES =
      List.of(WaitReason.HELD, WaitReason.DEPENDENCY, WaitReason.RETRY_BACKOFF);

  private final Map<Shape.Key, Shape> shapes = new HashMap<>();
  private final Map<Member, List<Shape>> byMember = new LinkedHashMap<>();
  private List<Shape> touched = new ArrayList<>();

  Shapes() {}

  /** Some may have emptied since the last pass. Callers must not change the lists. */
  public Collection<List<Shape>> byMember() {
    return byMember.values();
  }

  public int count() {
    return shapes.size();
  }

  public void setObstacle(Shape shape, @Nullable Obstacle obstacle) {
    if (!Objects.equals(obstacle, shape.obstacle)) {
      shape.obstacle = obstacle;
      touch(shape);
    }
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
    if (gate == WaitReason.RETRY_BACKOFF) {
      return job.claimed == 0 && !job.hasAnyReady();
    }
    return gate == WaitReason.HELD ? job.heldBy != null : !job.awaitedJobs.isEmpty();
  }

  /** Brings the job's shape up to date after any change to it. */
  void file(ActiveJob job, long now) {
    boolean ready = !job.ended && job.waiting() > 0 && gate(job) == null;
    job.readySince = ready ? job.readySince(now) : null;
    Shape.Key key = ready ? key(job, job::hasReady) : null;
    if (job.shape != null && job.shape.key().equals(key)) {
      return;
    }
    unfile(job);
    if (key != null) {
      job.shape = shapes.computeIfAbsent(key, this::create);
      job.shape.add(job);
    }
  }

  private Shape create(Shape.Key key) {
    Shape shape = new Shape(key);
    List<Shape> own = byMember.computeIfAbsent(key.member(), _ -> new ArrayList<>());
    shape.index = own.size();
    own.add(shape);
    return shape;
  }

  void unfile(ActiveJob job) {
    if (job.shape != null) {
      job.shape.remove(job);
      touch(job.shape);
      job.shape = null;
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
        !job.countedAsRunning && job.member().hasJobCap());
  }

  /** Drops the shapes that have emptied, and returns the others that have changed. */
  List<Shape> takeChanged() {
    List<Shape> changed = new ArrayList<>(touched.size());
    for (Shape shape : touched) {
      shape.touched = false;
      if (shape.isEmpty()) {
        drop(shape);
      } else {
        changed.add(shape);
      }
    }
    touched = new ArrayList<>();
    return changed;
  }

  private void drop(Shape shape) {
    shapes.remove(shape.key());
    List<Shape> own = requireNonNull(byMember.get(shape.member()));
    own.getLast().index = shape.index;
    own.set(shape.index, own.getLast());
    own.removeLast();
    if (own.isEmpty()) {
      byMember.remove(shape.member());
    }
  }
}
