package dev.candor.scheduler.explain;

import dev.candor.model.job.Block;
import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitReason;
import dev.candor.model.text.Message;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.claims.Claim;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.pass.FitCheck;
import dev.candor.scheduler.pass.Pass;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.state.Cluster;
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
  private final FitCheck check;
  private final Map<Ask, Optional<Obstacle>> found = new HashMap<>();
  private @Nullable ActiveJob foundFor;
  private @Nullable Reservations reservations;

  public TaskReasons(Cluster cluster) {
    this.cluster = cluster;
    this.reasons = new Reasons(cluster);
    this.check = new FitCheck(cluster);
  }

  /** Empty unless the task waits. */
  public Optional<Wait> of(long id, int index) {
    return cluster
        .job(id)
        .filter(job -> job.waits().reason() != null)
        .flatMap(job -> job.tasks().findWaiting(index).map(task -> of(job, task)));
  }

  private Wait of(ActiveJob job, ActiveTask task) {
    long since = job.waits().since();
    WaitReason own = job.heldBy() == null ? ownReason(task) : WaitReason.HELD;
    if (own != null) {
      return new Wait(own, reasons.message(job, own), null, since);
    }
    Block block = cluster.inventory().block(job.demand(task.group()));
    if (block != null) {
      return new Wait(block.reason(), Message.plain(block.message()), null, since);
    }
    Shape shape = cluster.shapes().of(job);
    if (shape == null || job.startsAsOne()) {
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

  private @Nullable WaitReason ownReason(ActiveTask task) {
    Claim claim = cluster.claims().of(task);
    if (claim != null) {
      return claim.reason();
    }
    return task.state() == ActiveTask.State.DELAYED ? WaitReason.RETRY_BACKOFF : null;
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
