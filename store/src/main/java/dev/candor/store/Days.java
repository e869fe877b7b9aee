package dev.candor.store;

import java.time.Duration;

/** Pruning keeps totals for the first moment of each day in UTC, and for its horizon. */
public final class Days {
  public static final long MILLIS = Duration.ofDays(1).toMillis();

  private Days() {}

  public static long start(long moment) {
    return moment - Math.floorMod(moment, MILLIS);
  }

  /** The last moment up to this one whose totals are known. */
  public static long start(long moment, long horizon) {
    return moment > 0 && moment < horizon ? start(moment) : moment;
  }

  /** The first moment from this one on whose totals are known. */
  public static long end(long moment, long horizon) {
    return moment > 0 && moment < horizon ? Math.min(horizon, start(moment + MILLIS - 1)) : moment;
  }
}
