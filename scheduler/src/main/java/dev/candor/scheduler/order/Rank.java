package dev.candor.scheduler.order;

import dev.candor.model.api.WhyView;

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
    /** Only standing counts here, so that shares do not depend on how work is cut. */
    SERVED
  }

  /** It was fitted, as were the ages in {@link Ranks}; see docs/scheduling.md. */
  private static final double LEAST_STANDING = 0.025;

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
      return tier == Tier.OVERDUE ? WhyView.Precedence.OVERDUE : WhyView.Precedence.STANDING;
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
