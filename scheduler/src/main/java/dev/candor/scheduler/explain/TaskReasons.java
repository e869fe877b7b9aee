package dev.candor.scheduler.explain;

import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitReason;
import dev.candor.model.pod.Block;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.jobs.Cluster;
import dev.candor.scheduler.jobs.Obstacle;
import dev.candor.scheduler.jobs.Shape;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.pass.Check;
import dev.candor.scheduler.pass.Pass;
import dev.candor.scheduler.reservation.Reservations;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The reason of one waiting task of an open job, whose other tasks may wait for something else. It
 * lasts until the next change.
 */
public final class TaskReasons {
  private final Cluster cluster;
  private final Reasons reasons;
  private final Check check;
  private final Map<Ask, Optional<Obstacle>> found = new HashMap<>();
  private @Nullable ActiveJob foundFor;
  private @Nullable Reservations reservations;

  public TaskReasons(Cluster cluster) {
    this.cluster = cluster;
    this.reasons = new Reasons(cluster);
    this.check = new Check(cluster);
  }

  /** Empty unless the task waits. */
  public Optional<Wait> of(long id, int index) {
    return cluster
        .job(id)
        .filter(job -> job.waits().reason() != null)
        .flatMap(job -> job.waitingTask(index).map(task -> of(job, task)));
  }

  private Wait of(ActiveJob job, ActiveTask task) {
    long since = job.waits().since();
    WaitReason own = job.heldBy() == null ? task.ownReason() : WaitReason.HELD;
    if (own != null) {
      return new Wait(own, reasons.message(job, own), null, since);
    }
    Block block = cluster.surroundings().block(job.demand(task.group()));
    if (block != null) {
      return new Wait(block.reason(), block.message(), null, since);
    }
    Shape shape = job.shape();
    if (shape == null || job.isGathering()) {
      return reasons.of(job);
    }
    if (!job.equals(foundFor)) {
      foundFor = job;
      found.clear();
    }
    return found
        .computeIfAbsent(
            Ask.one(task.group(), job.demand(task.group())), ask -> obstacle(job, shape, ask))
        .map(
            obstacle ->
                new Wait(obstacle.reason(), reasons.words(job, obstacle), obstacle.forJob(), since))
        .orElseGet(() -> reasons.of(job));
  }

  private Optional<Obstacle> obstacle(ActiveJob job, Shape shape, Ask ask) {
    Obstacle first =
        shape.obstacle().ask().equals(ask) ? shape.obstacle() : check.obstacle(shape.key(), ask);
    if (first != null) {
      return Optional.of(first);
    }
    if (reservations == null) {
      reservations = Pass.preview(cluster);
    }
    return reservations.place(job, ask, shape.key().needsJobSlot())
            instanceof Reservations.Answer.Refused(Obstacle.Reserved kept)
        ? Optional.of(kept)
        : Optional.empty();
  }
}
