package dev.candor.model.waste;

import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.resource.Resources;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The request that would have done. The report of waste and a replay go by this one rule. */
public final class RightSize {
  private static final long MEBIBYTE = 1L << 20;
  private static final long GIBIBYTE = 1L << 30;

  /** A program that keeps one core or device busy measures a little more than one. */
  private static final long SLACK = Resources.WHOLE / 20;

  /** Next time a task may need more, and too little memory kills it. */
  private static final double MEMORY_MARGIN = 1.2;

  /** A device shows some memory as taken with nothing on it. */
  private static final long IDLE_GPU_BYTES = 64 * MEBIBYTE;

  private RightSize() {}

  /**
   * How much of what it held one attempt used: cores and GPUs on average, and memory at its peak.
   * What was not measured is absent.
   *
   * @param termination null while it runs
   */
  public static Resources used(
      Resources held, Usage usage, long ranMillis, @Nullable Termination termination) {
    Map<String, Long> used = new TreeMap<>();
    long millis =
        ranMillis - Math.round(1_000 * Objects.requireNonNullElse(usage.pausedSeconds(), 0.0));
    Double cpu = usage.cpuSeconds();
    if (cpu != null && millis > 0) {
      used.put(Resources.CPU, mean(cpu, millis));
    }
    Long peak = usage.peakMemoryBytes();
    if (termination == Termination.OUT_OF_MEMORY) {
      used.put(Resources.MEMORY, held.get(Resources.MEMORY));
    } else if (peak != null) {
      used.put(Resources.MEMORY, Math.max(0, peak));
    }
    Double gpu = usage.gpuSeconds();
    if (gpu != null && millis > 0) {
      // Work may fall between the samples, so a task that has filled a device's memory needs one.
      boolean loaded = Objects.requireNonNullElse(usage.peakGpuMemoryBytes(), 0L) > IDLE_GPU_BYTES;
      used.put(Resources.GPU, Math.max(loaded ? 1 : 0, mean(gpu, millis)));
    }
    used.keySet().removeIf(name -> held.get(name) == 0);
    return Resources.of(used);
  }

  private static long mean(double seconds, long millis) {
    return (long) Math.ceil(seconds * 1_000 * Resources.WHOLE / millis);
  }

  /** What covers both attempts. */
  public static Resources most(Resources one, Resources other) {
    Map<String, Long> most = new TreeMap<>();
    Stream.of(one, other)
        .forEach(used -> used.forEach((name, amount) -> most.merge(name, amount, Math::max)));
    return Resources.of(most);
  }

  /**
   * The request with each resource cut to what would do, where that saves a quarter of it or more.
   * GPUs that were never touched come to 0.
   */
  public static Resources enough(Resources request, Resources used) {
    Map<String, Long> cuts = new TreeMap<>();
    used.forEach(
        (name, amount) -> {
          long asked = request.get(name);
          long enough = roundedUp(name, Math.min(amount, asked));
          if (asked > 0 && enough <= asked - Math.ceilDiv(asked, 4)) {
            cuts.put(name, enough);
          }
        });
    Resources enough = request.overriddenBy(Resources.of(cuts));
    return enough.withoutZeros().isEmpty() ? request : enough;
  }

  private static long roundedUp(String resource, long used) {
    if (resource.equals(Resources.MEMORY)) {
      double bytes = used * MEMORY_MARGIN;
      long unit = bytes > GIBIBYTE ? GIBIBYTE / 4 : 64 * MEBIBYTE;
      return (long) (Math.max(1, Math.ceil(bytes / unit)) * unit);
    }
    if (resource.equals(Resources.GPU) && used == 0) {
      return 0;
    }
    return Math.max(1, Math.ceilDiv(used - SLACK, Resources.WHOLE)) * Resources.WHOLE;
  }

  /** What one request has beyond a smaller one. */
  public static Resources surplus(Resources request, Resources smaller) {
    Map<String, Long> surplus = new TreeMap<>();
    request.forEach((name, amount) -> surplus.put(name, amount - smaller.get(name)));
    return Resources.of(surplus).withoutZeros();
  }
}
