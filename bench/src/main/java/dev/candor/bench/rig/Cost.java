package dev.candor.bench.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** What a live process has used. */
public record Cost(long pid) {
  private static final double TICKS_PER_SECOND = 100;

  /** User and system time, with that of the children it has waited for. */
  public double cpuSeconds() {
    try {
      String stat = Files.readString(Path.of("/proc/" + pid + "/stat"));
      String afterName = stat.substring(stat.lastIndexOf(')') + 2);
      return Arrays.stream(afterName.split(" ", -1), 11, 15).mapToLong(Long::parseLong).sum()
          / TICKS_PER_SECOND;
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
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
