package dev.candor.bench.report;

import java.util.ArrayList;
import java.util.List;

/** Repeated measurements of one thing. */
public final class Samples {
  private final List<Double> values = new ArrayList<>();

  public void add(double value) {
    values.add(value);
  }

  /** Adds how many milliseconds the action takes. */
  public void time(Runnable action) {
    long start = System.nanoTime();
    action.run();
    add((System.nanoTime() - start) / 1e6);
  }

  public double median() {
    return quantile(0.5);
  }

  /** For 0 the least, for 1 the greatest, and in between interpolated. There must be a sample. */
  public double quantile(double fraction) {
    List<Double> sorted = values.stream().sorted().toList();
    double rank = fraction * (sorted.size() - 1);
    double below = sorted.get((int) rank);
    return below + (sorted.get((int) Math.ceil(rank)) - below) * (rank % 1);
  }
}
