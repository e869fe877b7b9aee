package dev.candor.model.protocol;

/** When an agent tells the server that it is alive. */
public final class Heartbeats {
  private static final long TICK_MILLIS = 500;
  private static final long SHORTEST_ALIGNED_MILLIS = 5_000;

  private Heartbeats() {}

  /**
   * How long to wait for the next one, which is never more than the interval. It falls on a tick of
   * the wall clock, so those of many nodes arrive together: waking up for a single one costs the
   * server several times as much as answering it.
   */
  public static long delay(long intervalMillis, long wallMillis) {
    return intervalMillis < SHORTEST_ALIGNED_MILLIS
        ? intervalMillis
        : intervalMillis - Math.floorMod(wallMillis + intervalMillis, TICK_MILLIS);
  }
}
