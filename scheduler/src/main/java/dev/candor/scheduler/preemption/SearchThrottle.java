package dev.candor.scheduler.preemption;

import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.state.Cluster;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Keeps searches for victims from taking over a large cluster's scheduler.
 *
 * <p>Only so many suspects are sifted at one moment. The other claimants go on a millisecond later,
 * so that commands are served in between.
 *
 * <p>A search that finds no victims also costs a rest in proportion to what it looked at. A
 * claimant's first search may be made on credit, so new claimants go before those that have failed.
 * One that has failed is tried again only after a change, and the longer it has been failing the
 * less often. Small searches are free, so on a small cluster every pass tries everyone.
 */
public final class SearchThrottle {
  private static final int MOST_SIFTED_AT_ONCE = 100_000;
  private static final int FREE_LOOKS = 1_000;
  private static final int FREE_LOOKS_IN_A_PASS = 20_000;

  /** A look takes about a microsecond, so this spends about a twentieth of the time. */
  private static final int LOOKS_PER_MILLISECOND = 50;

  private static final long CREDIT_MILLIS = 2_000;
  private static final long MEMORY_MILLIS = Duration.ofHours(1).toMillis();

  /**
   * A claimant's failures in a row.
   *
   * @param matures when a victim that was too young will be old enough
   * @param version of the cluster at the last one
   */
  private record Failure(long since, long rest, long retryAt, long matures, long version) {}

  private final Map<Claimant, Failure> failures = new LinkedHashMap<>();

  /** What it would cost to try all of those again. */
  private long roundMillis;

  private long restsUntil = Long.MIN_VALUE;
  private long tidiedAt;

  private long siftedAt;
  private long sifted;

  // Of the pass that is under way.
  private Set<Claimant> fruitless = new HashSet<>();
  private int freeLooks;
  private long nextTry = ActiveAttempt.NEVER;

  public void beginPass(long now) {
    fruitless = new HashSet<>();
    freeLooks = FREE_LOOKS_IN_A_PASS;
    nextTry = ActiveAttempt.NEVER;
    if (now != siftedAt) {
      siftedAt = now;
      sifted = 0;
    }
    if (now >= tidiedAt + MEMORY_MILLIS) {
      tidiedAt = now;
      failures.values().removeIf(failure -> failure.retryAt() + MEMORY_MILLIS < now);
      roundMillis = failures.values().stream().mapToLong(Failure::rest).sum();
    }
  }

  /** When a search may find what none has found in this pass, if nothing else changes. */
  public long nextTry() {
    return nextTry;
  }

  /** Whether some searches may be waiting for their time. */
  boolean isResting() {
    return nextTry != ActiveAttempt.NEVER && (!failures.isEmpty() || sifted >= MOST_SIFTED_AT_ONCE);
  }

  void sift(int suspects) {
    sifted += suspects;
  }

  boolean allows(Claimant claimant, Cluster cluster) {
    if (fruitless.contains(claimant)) {
      return false;
    }
    Failure last = failures.get(claimant);
    long due;
    if (last == null) {
      due =
          restsUntil > cluster.now() + CREDIT_MILLIS
              ? restsUntil - CREDIT_MILLIS / 2
              : cluster.now();
    } else {
      due =
          Math.max(
              Math.max(restsUntil, last.retryAt()),
              last.version() == cluster.version() ? last.matures() : 0);
    }
    if (sifted >= MOST_SIFTED_AT_ONCE) {
      due = Math.max(due, cluster.now() + 1);
    }
    if (due > cluster.now()) {
      nextTry = Math.min(nextTry, due);
    }
    return due <= cluster.now();
  }

  void found(Claimant claimant) {
    Failure last = failures.remove(claimant);
    roundMillis -= last == null ? 0 : last.rest();
  }

  void foundNothing(Claimant claimant, int looks, long matures, Cluster cluster) {
    long now = cluster.now();
    Failure last = failures.get(claimant);
    found(claimant);
    fruitless.add(claimant);
    if (looks <= Math.min(FREE_LOOKS, freeLooks)) {
      freeLooks -= looks;
      nextTry = Math.min(nextTry, matures);
      return;
    }
    long rest = Math.ceilDiv(looks, LOOKS_PER_MILLISECOND);
    long since = last == null ? now : last.since();
    restsUntil = Math.max(restsUntil, now) + rest;
    roundMillis += rest;
    // Claimants that always fail get at most half of the time for searches.
    long retryAt = restsUntil + Math.min(now - since, 2 * roundMillis);
    failures.put(claimant, new Failure(since, rest, retryAt, matures, cluster.version()));
    nextTry = Math.min(nextTry, Math.max(retryAt, matures));
  }
}
