package dev.candor.agent.cgroup;

import static dev.candor.agent.cgroup.Controller.CPUACCT_V1;
import static dev.candor.agent.cgroup.Controller.CPU_V1;
import static dev.candor.agent.cgroup.Controller.CPU_V2;
import static dev.candor.agent.cgroup.Controller.MEMORY_V1;
import static dev.candor.agent.cgroup.Controller.MEMORY_V2;
import static dev.candor.agent.cgroup.Controller.PIDS_V1;
import static dev.candor.agent.cgroup.Controller.PIDS_V2;
import static dev.candor.agent.cgroup.Controller.UNIFIED;

import dev.candor.agent.kernel.KernelFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a cgroup's counters. */
record Meter(Map<Controller, Path> folders) {
  /** Shared memory and files in a tmpfs are not among these. */
  private static final List<String> CACHE_V2 =
      List.of("active_file ", "inactive_file ", "slab_reclaimable ");

  private static final List<String> CACHE_V1 =
      List.of("total_active_file ", "total_inactive_file ");

  /**
   * The cache in so low a peak sizes no request, and asking for it slows a short task by a
   * twentieth.
   */
  private static final long TRIFLE = 2 << 20;

  Counters read() throws IOException {
    long kills = memoryKills();
    return new Counters(
        either(
            seconds(number(UNIFIED, "cpu.stat", "usage_usec "), 1e6),
            seconds(number(CPUACCT_V1, "cpuacct.usage", ""), 1e9)),
        throttledSeconds(),
        kills > 0 ? highestMemory() : null,
        kills,
        kills > 0 && reachedMemoryLimit(),
        count(
            ifOffered(PIDS_V2, "pids.events", "max "), ifOffered(PIDS_V1, "pids.events", "max ")));
  }

  /** Null without a memory controller. */
  @Nullable MemoryUse memory(boolean ended) throws IOException {
    Path v2 = folders.get(MEMORY_V2);
    Path folder = either(v2, folders.get(MEMORY_V1));
    if (folder == null) {
      return null;
    }
    // The peak first and the cache last: while a file is being written, all three grow.
    Long highest = highestMemory();
    if (highest != null && highest < TRIFLE && ended) {
      return new MemoryUse(0, 0, highest);
    }
    long total =
        count(
            number(MEMORY_V2, "memory.current", ""),
            number(MEMORY_V1, "memory.usage_in_bytes", ""));
    // In v1 the kernel's own memory comes as one sum, of which its caches are nearly all.
    long cache = count(ifOffered(MEMORY_V1, "memory.kmem.usage_in_bytes", ""), null);
    Path file = folder.resolve("memory.stat");
    String text = KernelFiles.read(file.toString());
    for (String label : v2 == null ? CACHE_V1 : CACHE_V2) {
      cache += number(file, text, label);
    }
    return new MemoryUse(total, cache, highest);
  }

  private @Nullable Long highestMemory() throws IOException {
    return either(
        ifOffered(MEMORY_V2, "memory.peak", ""),
        number(MEMORY_V1, "memory.max_usage_in_bytes", ""));
  }

  long memoryKills() throws IOException {
    return count(
        number(MEMORY_V2, "memory.events", "oom_kill "),
        number(MEMORY_V1, "memory.oom_control", "oom_kill "));
  }

  /** v1 does not count the times that its limit caused a kill, only whether use got that far. */
  private boolean reachedMemoryLimit() throws IOException {
    Long limit = number(MEMORY_V1, "memory.limit_in_bytes", "");
    return limit == null
        ? count(number(MEMORY_V2, "memory.events", "oom "), null) > 0
        : count(number(MEMORY_V1, "memory.max_usage_in_bytes", ""), null) >= limit - limit / 64;
  }

  /** A weight holds a task back without ever "throttling" it; only the pressure shows that. */
  private @Nullable Double throttledSeconds() {
    Double stalled = seconds(ifOffered(UNIFIED, "cpu.pressure", "full "), 1e6);
    return stalled != null
        ? stalled
        : either(
            seconds(ifOffered(CPU_V2, "cpu.stat", "throttled_usec "), 1e6),
            seconds(ifOffered(CPU_V1, "cpu.stat", "throttled_time "), 1e9));
  }

  /** For what depends on the kernel's age or options. */
  private @Nullable Long ifOffered(Controller controller, String file, String label) {
    try {
      return number(controller, file, label);
    } catch (IOException notOffered) {
      return null;
    }
  }

  /** The number that ends the line with this label, or null without the controller. */
  private @Nullable Long number(Controller controller, String file, String label)
      throws IOException {
    Path folder = folders.get(controller);
    if (folder == null) {
      return null;
    }
    return number(folder.resolve(file), KernelFiles.read(folder + "/" + file), label);
  }

  private static long number(Path file, String text, String label) throws IOException {
    for (String line : text.split("\n", -1)) {
      if (line.startsWith(label)) {
        try {
          return Long.parseLong(
              line.substring(1 + Math.max(line.lastIndexOf(' '), line.lastIndexOf('='))));
        } catch (NumberFormatException e) {
          throw new IOException(file + " holds no number", e);
        }
      }
    }
    throw new IOException(file + " lacks " + label.strip());
  }

  private static @Nullable Double seconds(@Nullable Long amount, double perSecond) {
    return amount == null ? null : amount / perSecond;
  }

  private static <T> @Nullable T either(@Nullable T first, @Nullable T second) {
    return first == null ? second : first;
  }

  private static long count(@Nullable Long first, @Nullable Long second) {
    return Objects.requireNonNullElse(either(first, second), 0L);
  }
}
