package dev.candor.agent.keeper;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.cgroup.MemoryPeak;
import dev.candor.agent.loop.Loop;
import org.jspecify.annotations.Nullable;

/** Looks at an attempt's memory, ten times a second at first and later once. */
final class MemoryWatch {
  private static final long SHORTEST_MILLIS = 100;
  private static final long LONGEST_MILLIS = 1_000;

  private final Loop loop;
  private final Cgroup cgroup;
  private final Runnable grown;
  private final MemoryPeak peak = new MemoryPeak();
  private Loop.Timer timer;
  private long told;

  /** It calls back whenever the peak has grown by a twentieth. */
  MemoryWatch(Loop loop, Cgroup cgroup, Runnable grown) {
    this.loop = loop;
    this.cgroup = cgroup;
    this.grown = grown;
    timer = loop.after(SHORTEST_MILLIS, () -> watch(SHORTEST_MILLIS));
  }

  private void watch(long waited) {
    cgroup.memory(false).ifPresent(peak::add);
    Long bytes = peak.bytes();
    if (bytes == null) {
      return;
    }
    if (bytes > told + told / 20) {
      told = bytes;
      grown.run();
    }
    long next = Math.min(waited + 1, LONGEST_MILLIS);
    timer = loop.after(next, () -> watch(next));
  }

  @Nullable Long peak() {
    return peak.bytes();
  }

  @Nullable Long finish() {
    timer.cancel();
    cgroup.memory(true).ifPresent(peak::add);
    return peak.bytes();
  }
}
