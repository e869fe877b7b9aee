package dev.candor.agent.cgroup;

import org.jspecify.annotations.Nullable;

/**
 * What the kernel has counted for a cgroup. Null means not measured.
 *
 * @param memoryKills processes killed for lack of memory, whoever's limit was reached
 * @param reachedMemoryLimit whether its own was
 * @param refusedForks for its cap on processes
 */
public record Counters(
    @Nullable Double cpuSeconds,
    @Nullable Double throttledSeconds,
    @Nullable Long peakMemoryBytes,
    long memoryKills,
    boolean reachedMemoryLimit,
    long refusedForks) {
  public static final Counters NONE = new Counters(null, null, null, 0, false, 0);

  /** After a kill for memory the kernel's own peak stays, since it had dropped what it could. */
  public Counters withPeak(@Nullable Long needed) {
    return new Counters(
        cpuSeconds,
        throttledSeconds,
        reachedMemoryLimit && peakMemoryBytes != null ? peakMemoryBytes : needed,
        memoryKills,
        reachedMemoryLimit,
        refusedForks);
  }
}
