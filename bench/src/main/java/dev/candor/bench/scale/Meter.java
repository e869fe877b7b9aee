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
  /**
   * What one request costs.
   *
   * @param cpuMillis the server's, less what it would have used meanwhile anyway
   */
  record Price(double cpuMillis, Samples millis) {}

  /** The part of one core that the server uses while nobody asks it anything. */
  double atRest() throws InterruptedException {
    double before = server.cpuSeconds();
    long began = System.nanoTime();
    Thread.sleep(window);
    return (server.cpuSeconds() - before) / secondsSince(began);
  }

  /** Makes the request again and again, one at a time, and at most so often. */
  Price price(Runnable request, int most, double atRest) {
    Samples millis = new Samples();
    double before = server.cpuSeconds();
    long began = System.nanoTime();
    int count = 0;
    do {
      millis.time(request);
    } while (++count < most && System.nanoTime() - began < window.toNanos());
    double spent = server.cpuSeconds() - before - atRest * secondsSince(began);
    return new Price(spent * 1_000 / count, millis);
  }

  static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }
}
