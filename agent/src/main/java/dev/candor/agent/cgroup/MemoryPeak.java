package dev.candor.agent.cgroup;

import org.jspecify.annotations.Nullable;

/**
 * The most memory that a task has needed. The kernel's own peak counts the cache of every file that
 * the task read or wrote, so it tends to the limit whatever that is. This takes the cache out.
 */
public final class MemoryPeak {
  /** The kernel's own tables count as cache, and shrink by about this much when a process ends. */
  private static final long SLACK = 2 << 20;

  private MemoryUse last = new MemoryUse(0, 0, 0L);
  private @Nullable Long bytes;

  public void add(MemoryUse now) {
    long needed = now.needed();
    Long highest = now.highest();
    // A burst between two looks shows in the kernel's peak. If the cache has shrunk meanwhile, as
    // when a file is deleted, nothing says how much of that peak was cache.
    if (highest != null
        && !highest.equals(last.highest())
        && now.cache() >= last.cache() - last.cache() / 16 - SLACK) {
      needed = Math.max(needed, highest - Math.max(now.cache(), last.cache()));
    }
    bytes = bytes == null ? needed : Math.max(bytes, needed);
    last = now;
  }

  /** Null before the first look. */
  public @Nullable Long bytes() {
    return bytes;
  }
}
