package dev.candor.scheduler.preemption;

import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.Cluster;
import java.util.HashSet;
import java.util.Set;

/**
 * Keeps searches for victims that find none from taking over a large cluster's scheduler.
 *
 * <p>Each such search costs a rest in proportion to the attempts that it looked at. A claimant that
 * found nothing is not tried again until all the others have had their search and the rest is over.
 * Small searches are free, so on a small cluster every pass tries everyone.
 */
public final class Ration {
  private static final int FREE_SUSPECTS = 1_000;

  /** A look at one takes about a microsecond, so this spends about a twentieth of the time. */
  private static final int SUSPECTS_PER_MILLISECOND = 50;

  /** Searches go on until so much rest is owed. */
  private static final long CREDIT_MILLIS = 2_000;

  private Set<Claimant> fruitless = new HashSet<>();
  private long restsUntil = Long.MIN_VALUE;
  private boolean anyPostponed;

  /** The state of the nodes when this round of searches began. */
  private long began;

  /** When the first victim that this round found too young will be old enough. */
  private long matures = ActiveAttempt.NEVER;

  public void beginPass(Cluster cluster) {
    if (!anyPostponed && cluster.now() >= restsUntil) {
      fruitless = new HashSet<>();
      began = cluster.nodes().version();
      matures = ActiveAttempt.NEVER;
    }
    anyPostponed = false;
  }

  /** When a search may find what none has found so far, if nothing else changes. */
  public long nextTry(Cluster cluster) {
    if (anyPostponed) {
      return restsUntil - CREDIT_MILLIS / 2;
    }
    boolean outdated = !fruitless.isEmpty() && began != cluster.nodes().version();
    return Math.max(Math.max(cluster.now() + 1, restsUntil), outdated ? 0 : matures);
  }

  /** Whether some searches may be waiting for their time. */
  boolean isResting(long now) {
    return restsUntil > now;
  }

  boolean allows(Claimant claimant, long now) {
    if (fruitless.contains(claimant)) {
      return false;
    }
    boolean postponed = restsUntil > now + CREDIT_MILLIS;
    anyPostponed |= postponed;
    return !postponed;
  }

  void foundNothing(Claimant claimant, int suspects, long now) {
    fruitless.add(claimant);
    if (suspects > FREE_SUSPECTS) {
      restsUntil = Math.max(restsUntil, now) + suspects / SUSPECTS_PER_MILLISECOND;
    }
  }

  void tooYoungUntil(long moment) {
    matures = Math.min(matures, moment);
  }
}
