package dev.candor.scheduler.jobs;

import dev.candor.model.job.WaitReason;
import dev.candor.scheduler.nodes.Ask;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Files each job under its shape, or behind the gate that is its own affair. */
public final class Shapes {
  private final Map<Shape.Key, Shape> shapes = new LinkedHashMap<>();

  Shapes() {}

  /** In order of creation. Some may have emptied since the last pass. */
  public Collection<Shape> all() {
    return shapes.values();
  }

  /** The reason that keeps a waiting job out of every shape, if there is one. */
  static @Nullable WaitReason gate(ActiveJob job) {
    if (job.heldBy != null) {
      return WaitReason.HELD;
    }
    if (!job.awaitedJobs.isEmpty()) {
      return WaitReason.DEPENDENCY;
    }
    for (int group = 0; group < job.demands.size(); group++) {
      if (job.hasReady(group)) {
        return null;
      }
    }
    return job.claimed > 0 ? null : WaitReason.RETRY_BACKOFF;
  }

  /** Brings the job's shape up to date after any change to it. */
  void file(ActiveJob job, long now) {
    boolean ready = !job.ended && job.waiting() > 0 && gate(job) == null;
    job.readySince = ready ? job.readySince(now) : null;
    Shape.Key key = ready ? key(job) : null;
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

  /** Null if every ready task has a claim. */
  private static Shape.@Nullable Key key(ActiveJob job) {
    List<Ask> asks = job.asks(job::hasReady);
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
