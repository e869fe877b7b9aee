package dev.candor.cli.warm;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Shell;
import dev.candor.model.job.Inheritance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Counts a warm JVM's calls, and says when it is to take no more. Those under way always finish.
 */
final class Lifetime {
  private static final long USUAL_IDLE_SECONDS = 180;

  /** The JVM reads some of the machine's files only once, such as its time zone and authorities. */
  private static final Duration LONGEST = Duration.ofHours(1);

  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

  /** By then the garbage of the last calls is given back to the system. */
  private static final Duration BEFORE_SHRINKING = Duration.ofSeconds(5);

  /** Each has up to four files open, and the usual limit is 1,024. */
  private static final int MOST_CALLS = 200;

  private static final long SMALL_HEAP = 48 << 20;

  private final long began = System.nanoTime();
  private final long cpuLimit = Shell.softLimits().getOrDefault("cpu", Inheritance.UNLIMITED);
  private final Duration longestIdle;
  private final List<Path> files;
  private final List<Map<String, Object>> build;

  private long lastCall = began;
  private int calls;
  private long heapLimit = SMALL_HEAP;
  private boolean shrunk;
  private boolean closed;

  /** It takes no call once one of the files has changed. */
  Lifetime(Context context, List<Path> files) {
    this.files = files;
    build = build();
    longestIdle =
        Duration.ofSeconds(
            context.variable("CANDOR_WARM_SECONDS").map(Long::valueOf).orElse(USUAL_IDLE_SECONDS));
  }

  private List<Map<String, Object>> build() {
    return files.stream().map(Lifetime::stamp).toList();
  }

  private static Map<String, Object> stamp(Path file) {
    try {
      return Files.readAttributes(file, "fileKey,size,lastModifiedTime");
    } catch (IOException _) {
      return Map.of();
    }
  }

  /** Whether it may be taken. */
  synchronized boolean beginCall() {
    if (!build().equals(build)) {
      close();
    }
    if (closed || calls == MOST_CALLS) {
      return false;
    }
    calls++;
    return true;
  }

  synchronized void endCall() {
    calls--;
    lastCall = System.nanoTime();
    shrunk = false;
    if (closed) {
      notifyAll();
    }
    // Left alone, the serial collector takes a quarter of the machine before it looks at old
    // objects.
    if (Runtime.getRuntime().totalMemory() > heapLimit) {
      shrink();
    }
  }

  private void shrink() {
    System.gc();
    heapLimit = Math.max(SMALL_HEAP, 2 * Runtime.getRuntime().totalMemory());
  }

  synchronized void close() {
    closed = true;
    notifyAll();
  }

  synchronized void awaitClosing(BooleanSupplier reachable) throws InterruptedException {
    while (!closed) {
      wait(BETWEEN_LOOKS.toMillis());
      Duration idle = Duration.ofNanos(System.nanoTime() - lastCall);
      closed |=
          (calls == 0 && idle.compareTo(longestIdle) >= 0)
              || isWornOut()
              || !build().equals(build)
              || !reachable.getAsBoolean();
      if (!closed && !shrunk && idle.compareTo(BEFORE_SHRINKING) >= 0) {
        shrunk = true;
        shrink();
      }
    }
  }

  /** At its limit of CPU time, the kernel would end it amid somebody's command. */
  private boolean isWornOut() {
    return System.nanoTime() - began > LONGEST.toNanos()
        || (cpuLimit != Inheritance.UNLIMITED
            && ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toSeconds()
                >= cpuLimit / 2);
  }

  synchronized void awaitLastCall() throws InterruptedException {
    while (calls > 0) {
      wait();
    }
  }
}
