package dev.candor.model.attempt;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.text.Durations;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt has used. Null means not measured.
 *
 * @param memoryBytes at present, so null once it has ended
 * @param throttledSeconds how long it was ready to run and got no core
 * @param pausedSeconds how long it was frozen while its node was cut off; null if it never was
 */
public record Usage(
    @Nullable Double cpuSeconds,
    @Nullable Long peakMemoryBytes,
    @Nullable Long memoryBytes,
    @Nullable Double throttledSeconds,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double pausedSeconds) {
  public static final Usage UNMEASURED = new Usage(null, null, null, null);

  /** Of an attempt that was never paused. */
  public Usage(
      @Nullable Double cpuSeconds,
      @Nullable Long peakMemoryBytes,
      @Nullable Long memoryBytes,
      @Nullable Double throttledSeconds) {
    this(cpuSeconds, peakMemoryBytes, memoryBytes, throttledSeconds, null);
  }

  public Usage withPaused(long millis) {
    return new Usage(
        cpuSeconds,
        peakMemoryBytes,
        memoryBytes,
        throttledSeconds,
        millis == 0 ? null : Durations.seconds(millis));
  }
}
