package dev.candor.agent.cgroup;

import org.jspecify.annotations.Nullable;

/**
 * A cgroup's memory at one moment, in bytes.
 *
 * @param cache the part of the total that the kernel would drop to make room
 * @param highest the highest total so far, where the kernel keeps that
 */
public record MemoryUse(long total, long cache, @Nullable Long highest) {
  public long needed() {
    return Math.max(0, total - cache);
  }
}
