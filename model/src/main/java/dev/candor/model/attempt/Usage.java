package dev.candor.model.attempt;

import org.jspecify.annotations.Nullable;

/**
 * What an attempt has used. Null means not measured.
 *
 * @param memoryBytes at present, so null once it has ended
 * @param throttledSeconds how long it was ready to run and got no core
 */
public record Usage(
    @Nullable Double cpuSeconds,
    @Nullable Long peakMemoryBytes,
    @Nullable Long memoryBytes,
    @Nullable Double throttledSeconds) {
  public static final Usage UNMEASURED = new Usage(null, null, null, null);
}
