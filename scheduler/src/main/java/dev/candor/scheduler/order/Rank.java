package dev.candor.scheduler.order;

import dev.candor.model.config.QueueOrder;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Cluster;
import dev.candor.scheduler.queues.Member;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.room.Tally;
import java.time.Duration;

/** A job's place in its leaf at one moment. Lower goes first. */
public record Rank(int priority, boolean overdue, double standing, long job)
    implements Comparable<Rank> {
  private static final long OVERDUE_AFTER = Duration.ofHours(24).toMillis();
  private static final int LONGEST_RUN_OF_STARTS = 3;
  private static final double ROUNDING = 1e-9;

  public static Rank of(ActiveJob job, Cluster cluster) {
    if (job.leaf().terms().order() == QueueOrder.FIFO) {
      return new Rank(job.priority(), false, 0, job.id());
    }
    Tally capacity = cluster.nodes().liveCapacity();
    boolean overdue = hasWaitedLong(job, cluster.now()) && !isWellServed(job.member(), capacity);
    return new Rank(
        job.priority(),
        overdue,
        overdue ? 0 : job.member().own().standing(capacity, cluster.now()),
        job.id());
  }

  static boolean hasWaitedLong(ActiveJob job, long now) {
    return now - job.readySince(now) >= OVERDUE_AFTER;
  }

  /** Without this, an old backlog would be overdue for ever and shut out every newcomer. */
  private static boolean isWellServed(Member member, Tally capacity) {
    Queue leaf = member.leaf();
    double evenShare = leaf.account().planned().dominantShare(capacity) / leaf.activeUsers();
    return member.own().planned().dominantShare(capacity) > evenShare + ROUNDING
        || leaf.startsInARow(member.user()) >= LONGEST_RUN_OF_STARTS;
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
