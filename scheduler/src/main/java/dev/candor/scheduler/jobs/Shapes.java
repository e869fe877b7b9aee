package dev.candor.scheduler.jobs;

import dev.candor.model.job.WaitReason;
import dev.candor.scheduler.nodes.Ask;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Files each job under its shape, or behind the gate that is its own affair. */
public final class Shapes {
  private static final List<WaitReason> GATES =
      List.of(WaitReason.HELD, WaitReason.DEPENDENCY, WaitReason.RETRY_BACKOFF);

  private final Map<Shape.Key, Shape> shapes = new LinkedHashMap<>();

  Shapes() {}

  /** In order of creation. Some may have emptied since the last pass. */
  public Collection<Shape> all() {
    return shapes.values();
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
      job.shape = shapes.computeIfAbsent(key, Shape::new);
      job.shape.add(job);
    }
  }

  void unfile(ActiveJob job) {
    if (job.shape != null) {
      job.shape.remove(job);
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

  void dropEmpty() {
    shapes.values().removeIf(Shape::isEmpty);
  }
}
