package dev.candor.scheduler.order;

import dev.candor.model.config.PreemptionRule;
import dev.candor.model.config.QueueOrder;
import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.queues.QueueUser;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives jobs their ranks, for one round of turns or one question. */
public final class Ranks {
  private static final long SMALLEST_OVERDUE_AFTER = Duration.ofHours(60).toMillis();
  private static final long LARGEST_OVERDUE_AFTER = Duration.ofHours(24).toMillis();
  private static final long LONG_TURN = Duration.ofHours(1).toMillis();

  /**
   * One for all, or a newcomer, of whom nothing is known, would go behind those with short runs.
   */
  private static final double LENGTH_WITH_NO_LIMIT =
      (double) Duration.ofHours(1).toMillis() * Duration.ofDays(1).toMillis();

  private static final int LONGEST_RUN_OF_STARTS = 3;
  private static final double ROUNDING = 1e-9;

  private final Cluster cluster;

  /** By leaf, the lowest standing among those who have had a long turn and want more. */
  private @Nullable Map<Queue, Double> bars;

  public Ranks(Cluster cluster) {
    this.cluster = cluster;
  }

  Rank of(Turn turn) {
    return among(turn.job().queueUser()).apply(turn);
  }

  /** Ranks any number of one user's jobs, for as long as nothing changes. */
  public Function<Turn, Rank> among(QueueUser queueUser) {
    if (queueUser.leaf().terms().order() == QueueOrder.FIFO) {
      return turn -> new Rank(turn.job().priority(), Rank.Tier.USUAL, 0, 1, 1, turn.job().id());
    }
    double standing = standing(queueUser);
    boolean granted = cluster.config().grantsPriority(queueUser.leaf().terms());
    // Under that rule, what started beyond its share would only be preempted.
    boolean served =
        cluster.config().preemptionRules().contains(PreemptionRule.FAIR_SHARE)
            || standing >= bar(queueUser);
    return turn -> {
      ActiveJob job = turn.job();
      int priority = granted ? job.priority() : 0;
      if (hasWaitedLong(turn) && !holdsEnough(queueUser)) {
        return new Rank(priority, Rank.Tier.OVERDUE, 0, 1, 1, job.id());
      }
      if (served) {
        return new Rank(priority, Rank.Tier.SERVED, standing, 1, 1, job.id());
      }
      double length =
          job.span() == ActiveAttempt.NEVER
              ? LENGTH_WITH_NO_LIMIT
              : turn.shape().likelyRun(job, cluster.runs()) * job.span();
      return new Rank(priority, Rank.Tier.USUAL, standing, length, size(turn), job.id());
    };
  }

  /** Nobody passes one who has had a long turn, but by having had less. */
  private double bar(QueueUser queueUser) {
    if (bars == null) {
      Map<Queue, Double> found = new HashMap<>();
      cluster
          .shapes()
          .lines()
          .forEach(
              (each, line) -> {
                if (each.served() > LONG_TURN
                    && line.values().stream().anyMatch(Shape::isWorthATurn)) {
                  found.merge(each.leaf(), standing(each), Math::min);
                }
              });
      bars = found;
    }
    return queueUser.served() > LONG_TURN
        ? 0
        : bars.getOrDefault(queueUser.leaf(), Double.MAX_VALUE);
  }

  private double standing(QueueUser queueUser) {
    return queueUser.own().standing(cluster.nodes().liveCapacity(), cluster.now());
  }

  private double size(Turn turn) {
    return Math.clamp(
        turn.shape().key().asks().getFirst().total().dominantShare(cluster.nodes().liveCapacity()),
        ROUNDING,
        1);
  }

  /** A large job is overdue sooner, since it cannot slip into a gap meanwhile. */
  boolean hasWaitedLong(Turn turn) {
    long waited = cluster.now() - turn.job().readySince(cluster.now());
    return waited >= LARGEST_OVERDUE_AFTER
        && waited
            >= SMALLEST_OVERDUE_AFTER
                - size(turn) * (SMALLEST_OVERDUE_AFTER - LARGEST_OVERDUE_AFTER);
  }

  /** Without this, an old backlog would be overdue for ever and shut out every newcomer. */
  private boolean holdsEnough(QueueUser queueUser) {
    Tally capacity = cluster.nodes().liveCapacity();
    Queue leaf = queueUser.leaf();
    double evenShare = leaf.account().planned().dominantShare(capacity) / leaf.activeUsers();
    return queueUser.own().planned().dominantShare(capacity) > evenShare + ROUNDING
        || leaf.startsInARow(queueUser.user()) >= LONGEST_RUN_OF_STARTS;
  }
}
