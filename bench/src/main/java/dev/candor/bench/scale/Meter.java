package dev.candor.bench.scale;

import dev.candor.bench.report.Samples;
import dev.candor.bench.rig.Cost;
import java.time.Duration;

/**
 * Measures what the server spends.
 *
 * @param window how long each measurement takes
 */
record Meter(Cost server, Duration window) {
  private static final String DECIDING_THREAD = "candor-decisions";

  /** At the default sizes. */
  private static final int WINDOWS_PER_HEARTBEAT = 3;

  /**
   * What one request costs.
   *
   * @param cpuMillis on the thread that schedules
   */
  record Price(double cpuMillis, Samples millis) {}

  /**
   * The parts of one core that the server uses while nobody asks it anything.
   *
   * @param deciding by the thread that schedules
   */
  record Rest(double all, double deciding) {}

  /** Over a round of heartbeats, after one in which the compiler and the collector finish. */
  Rest atRest() throws InterruptedException {
    Thread.sleep(window.multipliedBy(WINDOWS_PER_HEARTBEAT));
    double before = server.cpuSeconds();
    double decidingBefore = server.cpuSecondsOf(DECIDING_THREAD);
    long began = System.nanoTime();
    Thread.sleep(window.multipliedBy(WINDOWS_PER_HEARTBEAT));
    return new Rest(
        (server.cpuSeconds() - before) / secondsSince(began),
        (server.cpuSecondsOf(DECIDING_THREAD) - decidingBefore) / secondsSince(began));
  }

  /** Makes the request again and again, one at a time, and at most so often. */
  Price price(Runnable request, int most) {
    Samples millis = new Samples();
    double before = server.cpuSecondsOf(DECIDING_THREAD);
    long began = System.nanoTime();
    int count = 0;
    do {
      millis.time(request);
    } while (++count < most && System.nanoTime() - began < window.toNanos());
    double spent = server.cpuSecondsOf(DECIDING_THREAD) - before;
    return new Price(spent * 1_000 / count, millis);
  }

  static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }
}
