package dev.candor.web.report;

import java.util.List;
import java.util.stream.IntStream;

/**
 * An amount that changes over a run of unknown length, kept as its area in a fixed number of bins.
 */
final class Curve {
  private static final int BINS = 2_048;

  private final double[] areas = new double[BINS];
  private long width = 1;
  private long reached;
  private long amount;

  /** Times count from the start of the run. One before the last counts as the last. */
  void add(long at, long change) {
    while (at > width * BINS) {
      for (int bin = 0; bin < BINS; bin++) {
        areas[bin] = 2 * bin < BINS ? areas[2 * bin] + areas[2 * bin + 1] : 0;
      }
      width *= 2;
    }
    while (reached < at) {
      int bin = (int) (reached / width);
      long next = Math.min(at, (bin + 1) * width);
      areas[bin] += (double) amount * (next - reached);
      reached = next;
    }
    amount += change;
  }

  /** Its mean in each of so many even steps up to the end, which is after the start. */
  List<Double> means(long end, int steps) {
    add(end, 0);
    double step = (double) end / steps;
    // Rounded, or six jobs and a hair would be drawn on a scale of seven.
    return IntStream.range(0, steps)
        .mapToObj(i -> Math.rint(area(i * step, (i + 1) * step) / step * 1_000) / 1_000)
        .toList();
  }

  private double area(double from, double to) {
    double area = 0;
    for (int bin = (int) (from / width);
        bin < BINS && bin * width < Math.min(to, (double) reached);
        bin++) {
      double start = (double) bin * width;
      double end = (double) Math.min(reached, (bin + 1) * width);
      area += areas[bin] * Math.max(0, Math.min(to, end) - Math.max(from, start)) / (end - start);
    }
    return area;
  }
}
