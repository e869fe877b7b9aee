package dev.candor.bench.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

/** What a live process has used. */
public record Cost(long pid) {
  private static final double TICKS_PER_SECOND = 100;

  /** User and system time, with that of the children it has waited for. */
  public double cpuSeconds() {
    return seconds(stat(Path.of("/proc/" + pid)), 4);
  }

  /** Of the one thread with this name, of which the kernel keeps 15 characters. */
  public double cpuSecondsOf(String thread) {
    try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"))) {
      return threads
          .map(Cost::stat)
          .filter(
              stat -> stat.contains("(" + thread.substring(0, Math.min(15, thread.length())) + ")"))
          .mapToDouble(stat -> seconds(stat, 2))
          .findFirst()
          .orElseThrow();
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  private static String stat(Path process) {
    try {
      return Files.readString(process.resolve("stat"));
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  private static double seconds(String stat, int counters) {
    String afterName = stat.substring(stat.lastIndexOf(')') + 2);
    return Arrays.stream(afterName.split(" ", -1), 11, 11 + counters)
            .mapToLong(Long::parseLong)
            .sum()
        / TICKS_PER_SECOND;
  }

  public double residentMib() {
    return mebibytes("VmRSS");
  }

  public double peakResidentMib() {
    return mebibytes("VmHWM");
  }

  private double mebibytes(String field) {
    String size = Host.field(Path.of("/proc/" + pid + "/status"), field).orElseThrow();
    return Long.parseLong(size.replace(" kB", "")) / 1024.0;
  }
}
