package dev.candor.scheduler.order;

import dev.candor.model.api.WhyView;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.config.QueueOrder;
import dev.candor.scheduler.jobs.ActiveAttempt;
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
 * @param length its expected run times its time limit, or 1 where that does not count
 * @param size its part of the cluster, likewise
 */
public record Rank(int priority, Tier tier, double standing, double length, double size, long job)
    implements Comparable<Rank> {
  /** Each goes before the next. */
  public enum Tier {
    OVERDUE,
    USUAL,
    /**
     * Its user has had a long turn. Here only standing counts, so that shares do not depend on how
     * work is cut.
     */
    SERVED
  }

  // These were fitted to the first halves of three workload logs; see docs/scheduling.md.
  private static final long SMALLEST_OVERDUE_AFTER = Duration.ofHours(60).toMillis();
  private static final long LARGEST_OVERDUE_AFTER = Duration.ofHours(24).toMillis();
  private static final double LEAST_STANDING = 0.025;

  private static final long LONG_TURN = Duration.ofHours(1).toMillis();

  /**
   * One for all, or a newcomer, of whom nothing is known, would go behind those with short runs.
   */
  private static final double LENGTH_WITH_NO_LIMIT =
      (double) Duration.ofHours(1).toMillis() * Duration.ofDays(1).toMillis();

  private static final int LONGEST_RUN_OF_STARTS = 3;
  private static final double ROUNDING = 1e-9;

  public static Rank of(Turn turn, Cluster cluster) {
    return among(turn.job().queueUser(), cluster).apply(turn);
  }

  /** Ranks any number of one user's jobs, for as long as nothing changes. */
  public static Function<Turn, Rank> among(QueueUser queueUser, Cluster cluster) {
    if (queueUser.leaf().terms().order() == QueueOrder.FIFO) {
      return turn -> new Rank(turn.job().priority(), Tier.USUAL, 0, 1, 1, turn.job().id());
    }
    Tally capacity = cluster.nodes().liveCapacity();
    double standing = queueUser.own().standing(capacity, cluster.now());
    boolean granted = cluster.config().grantsPriority(queueUser.leaf().terms());
    boolean evensShares = cluster.config().preemptionRules().contains(PreemptionRule.FAIR_SHARE);
    return turn -> {
      ActiveJob job = turn.job();
      int priority = granted ? job.priority() : 0;
      if (hasWaitedLong(turn, cluster) && !holdsEnough(queueUser, capacity)) {
        return new Rank(priority, Tier.OVERDUE, 0, 1, 1, job.id());
      }
      if (queueUser.served() > LONG_TURN && !evensShares) {
        return new Rank(priority, Tier.SERVED, standing, 1, 1, job.id());
      }
      // What started beyond its share would only be preempted.
      if (evensShares) {
        return new Rank(priority, Tier.USUAL, standing, 1, 1, job.id());
      }
      double length =
          job.span() == ActiveAttempt.NEVER
              ? LENGTH_WITH_NO_LIMIT
              : turn.shape().likelyRun(job, cluster.runs()) * job.span();
      return new Rank(priority, Tier.USUAL, standing, length, size(turn, capacity), job.id());
    };
  }

  private static double size(Turn turn, Tally capacity) {
    return Math.clamp(
        turn.shape().key().asks().getFirst().total().dominantShare(capacity), ROUNDING, 1);
  }

  /** A large job is overdue sooner, since it cannot slip into a gap meanwhile. */
  static boolean hasWaitedLong(Turn turn, Cluster cluster) {
    long waited = cluster.now() - turn.job().readySince(cluster.now());
    return waited >= LARGEST_OVERDUE_AFTER
        && waited
            >= SMALLEST_OVERDUE_AFTER
                - size(turn, cluster.nodes().liveCapacity())
                    * (SMALLEST_OVERDUE_AFTER - LARGEST_OVERDUE_AFTER);
  }

  /** Without this, an old backlog would be overdue for ever and shut out every newcomer. */
  private static boolean holdsEnough(QueueUser queueUser, Tally capacity) {
    Queue leaf = queueUser.leaf();
    double evenShare = leaf.account().planned().dominantShare(capacity) / leaf.activeUsers();
    return queueUser.own().planned().dominantShare(capacity) > evenShare + ROUNDING
        || leaf.startsInARow(queueUser.user()) >= LONGEST_RUN_OF_STARTS;
  }

  private double score() {
    return (standing + LEAST_STANDING) * length / size;
  }

  @Override
  public int compareTo(Rank other) {
    if (priority != other.priority) {
      return Integer.compare(other.priority, priority);
    }
    if (tier != other.tier) {
      return tier.compareTo(other.tier);
    }
    int byScore = Double.compare(score(), other.score());
    return byScore != 0 ? byScore : Long.compare(job, other.job);
  }

  /** What does most to put this one before the other. */
  public WhyView.Precedence precedence(Rank worse) {
    if (priority != worse.priority) {
      return WhyView.Precedence.PRIORITY;
    }
    if (tier != worse.tier) {
      return tier == Tier.OVERDUE ? WhyView.Precedence.OVERDUE : WhyView.Precedence.TURN;
    }
    if (score() == worse.score()) {
      return WhyView.Precedence.AGE;
    }
    double byStanding = (worse.standing + LEAST_STANDING) / (standing + LEAST_STANDING);
    double byLength = worse.length / length;
    double bySize = size / worse.size;
    if (byStanding >= Math.max(byLength, bySize)) {
      return WhyView.Precedence.STANDING;
    }
    return byLength >= bySize ? WhyView.Precedence.SHORTER : WhyView.Precedence.LARGER;
  }
}
