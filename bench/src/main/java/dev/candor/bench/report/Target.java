package dev.candor.bench.report;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A bound on a figure or on a ratio, from one side. */
public record Target(@Nullable Double atLeast, @Nullable Double atMost) {
  public static Target atLeast(double bound) {
    return new Target(bound, null);
  }

  public static Target atMost(double bound) {
    return new Target(null, bound);
  }

  boolean isMetBy(double value) {
    return (atLeast == null || value >= atLeast) && (atMost == null || value <= atMost);
  }

  String inWords() {
    return atLeast != null
        ? "at least " + Figure.rounded(atLeast)
        : "at most " + Figure.rounded(requireNonNull(atMost));
  }
}
