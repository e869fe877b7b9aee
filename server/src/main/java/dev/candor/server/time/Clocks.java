package dev.candor.server.time;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * A machine's clocks, in milliseconds.
 *
 * @param wall since 1970; it may be set at any time
 * @param steady from any origin; it never jumps
 * @param uptime the steady clock that a later process can read too
 */
public record Clocks(LongSupplier wall, LongSupplier steady, Supplier<Optional<Uptime>> uptime) {
  public static final Clocks SYSTEM =
      new Clocks(System::currentTimeMillis, Clocks::steadyMillis, Clocks::kernelUptime);

  /** For how long one run of a kernel has lasted. */
  public record Uptime(String boot, long millis) {}

  public static long steadyMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }

  private static Optional<Uptime> kernelUptime() {
    try {
      String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
      String seconds = Files.readString(Path.of("/proc/uptime")).split(" ", -1)[0];
      return Optional.of(new Uptime(boot, Math.round(1_000 * Double.parseDouble(seconds))));
    } catch (IOException notLinux) {
      return Optional.empty();
    }
  }
}
