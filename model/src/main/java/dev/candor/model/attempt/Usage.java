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
 * @param gpuSeconds busy device-seconds: utilization over time, summed over its GPUs
 * @param peakGpuMemoryBytes the most that its GPUs held together
 * @param gpuIdleSeconds for how long, up to now or its end, every sample of all its GPUs was zero
 */
public record Usage(
    @Nullable Double cpuSeconds,
    @Nullable Long peakMemoryBytes,
    @Nullable Long memoryBytes,
    @Nullable Double throttledSeconds,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double pausedSeconds,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double gpuSeconds,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long peakGpuMemoryBytes,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double gpuIdleSeconds) {
  public static final Usage UNMEASURED = new Usage(null, null, null, null);

  /** Of an attempt that was never paused, and whose GPUs, if any, were not measured. */
  public Usage(
      @Nullable Double cpuSeconds,
      @Nullable Long peakMemoryBytes,
      @Nullable Long memoryBytes,
      @Nullable Double throttledSeconds) {
    this(cpuSeconds, peakMemoryBytes, memoryBytes, throttledSeconds, null, null, null, null);
  }

  public Usage withPaused(long millis) {
    return new Usage(
        cpuSeconds,
        peakMemoryBytes,
        memoryBytes,
        throttledSeconds,
        millis == 0 ? null : Durations.seconds(millis),
        gpuSeconds,
        peakGpuMemoryBytes,
        gpuIdleSeconds);
  }

  public Usage withGpus(
      @Nullable Double busySeconds, @Nullable Long peakBytes, @Nullable Double idleSeconds) {
    return new Usage(
        cpuSeconds,
        peakMemoryBytes,
        memoryBytes,
        throttledSeconds,
        pausedSeconds,
        busySeconds,
        peakBytes,
        idleSeconds);
  }
}
