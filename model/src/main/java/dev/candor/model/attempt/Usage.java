package dev.candor.model.attempt;

import org.jspecify.annotations.Nullable;

/** What an attempt used. Null means not measured. */
public record Usage(@Nullable Double cpuSeconds, @Nullable Long peakMemoryBytes) {
  public static final Usage UNMEASURED = new Usage(null, null);
}
