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
    @Nullable Long memoryBytes,
    @Nullable Long peakMemoryBytes,
    long memoryKills,
    boolean reachedMemoryLimit,
    long refusedForks) {
  public static final Counters NONE = new Counters(null, null, null, null, 0, false, 0);
}
