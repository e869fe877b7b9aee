package dev.candor.scheduler.order;

import dev.candor.model.config.QueueOrder;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.queues.QueueUser;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.time.Duration;
import java.util.function.Function;

/**
 * How a job stands against those of other users in its leaf at one moment. Lower goes first.
 *
 * @param priority 0 where priorities order only each user's own jobs
 */
public record Rank(int priority, boolean overdue, double standing, long job)
    implements Comparable<Rank> {
  private static final long OVERDUE_AFTER = Duration.ofHours(24).toMillis();
  private static final int LONGEST_RUN_OF_STARTS = 3;
  private static final double ROUNDING = 1e-9;

  public static Rank of(ActiveJob job, Cluster cluster) {
    return among(job.queueUser(), cluster).apply(job);
  }

  /** Ranks any number of one user's jobs, for as long as nothing changes. */
  public static Function<ActiveJob, Rank> among(QueueUser queueUser, Cluster cluster) {
    if (queueUser.leaf().terms().order() == QueueOrder.FIFO) {
      return job -> new Rank(job.priority(), false, 0, job.id());
    }
    Tally capacity = cluster.nodes().liveCapacity();
    double standing = queueUser.own().standing(capacity, cluster.now());
    boolean wellServed = isWellServed(queueUser, capacity);
    boolean granted = cluster.config().grantsPriority(queueUser.leaf().terms());
    return job -> {
      boolean overdue = !wellServed && hasWaitedLong(job, cluster.now());
      return new Rank(granted ? job.priority() : 0, overdue, overdue ? 0 : standing, job.id());
    };
  }

  static boolean hasWaitedLong(ActiveJob job, long now) {
    return now - job.readySince(now) >= OVERDUE_AFTER;
  }

  /** Without this, an old backlog would be overdue for ever and shut out every newcomer. */
  private static boolean isWellServed(QueueUser queueUser, Tally capacity) {
    Queue leaf = queueUser.leaf();
    double evenShare = leaf.account().planned().dominantShare(capacity) / leaf.activeUsers();
    return queueUser.own().planned().dominantShare(capacity) > evenShare + ROUNDING
        || leaf.startsInARow(queueUser.user()) >= LONGEST_RUN_OF_STARTS;
  }

  @Override
  public int compareTo(Rank other) {
    if (priority != other.priority) {
      return Integer.compare(other.priority, priority);
    }
    if (overdue != other.overdue) {
      return overdue ? -1 : 1;
    }
    return standing != other.standing
        ? Double.compare(standing, other.standing)
        : Long.compare(job, other.job);
  }
}
