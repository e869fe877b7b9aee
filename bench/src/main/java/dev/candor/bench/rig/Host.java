package dev.candor.bench.rig;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Optional;
import java.util.SequencedMap;

/** The machine and the checkout that are being measured. */
public final class Host {
  private Host() {}

  /** The checkout that {@code bench/run} is in. */
  public static Path checkout() {
    return Path.of(System.getProperty("candor.checkout", "..")).toAbsolutePath().normalize();
  }

  public static SequencedMap<String, String> describe() {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    SequencedMap<String, String> facts = new LinkedHashMap<>();
    facts.put(
        "hardware",
        "%d cores of %s, %d GiB"
            .formatted(
                system.getAvailableProcessors(),
                field(Path.of("/proc/cpuinfo"), "model name").orElse(system.getArch()),
                Math.round(system.getTotalMemorySize() / (double) (1 << 30))));
    facts.put("system", system.getName() + " " + system.getVersion());
    facts.put("java", Runtime.version().toString());
    facts.put("load_before", String.format(Locale.ROOT, "%.2f", system.getSystemLoadAverage()));
    return facts;
  }

  /** What follows "NAME:" in a file of /proc. */
  static Optional<String> field(Path file, String name) {
    try {
      return Files.readAllLines(file).stream()
          .map(line -> line.split(":", 2))
          .filter(parts -> parts.length == 2 && parts[0].strip().equals(name))
          .map(parts -> parts[1].strip())
          .findFirst();
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }
}
