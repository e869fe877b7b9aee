package dev.candor.server.usage;

import dev.candor.model.attempt.Usage;
import dev.candor.model.attempt.UseSample;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the use of one running attempt over time, in bounded memory: the longer it runs, the
 * further apart its samples are. Times are ages of the attempt, in milliseconds.
 */
public final class UseRecorder {
  static final int MOST_SAMPLES = 48;

  /** A little less than the usual heartbeat, so that each of those makes a sample. */
  private static final long FIRST_STEP = 4_000;

  /** A node reports only changes, so after this long its silence says that nothing was used. */
  private static final long SILENCE = 15_000;

  private static final long SHORTEST_KEPT = 10_000;
  private static final long SHORTEST_BETWEEN_SAVES = 600_000;

  // The parts of a sample. They lie in one array, since all running tasks have dozens.
  private static final int AGE = 0;
  private static final int CPU = 1;
  private static final int MEMORY = 2;
  private static final int GPU = 3;
  private static final int PARTS = 4;

  private final long firstAge;
  private final boolean fromStart;
  private double[] parts = new double[0];
  private long step = FIRST_STEP;
  private long savedAt;

  /** It is not from the start if another server has heard the attempt's earlier reports. */
  public UseRecorder(long firstAge, boolean fromStart) {
    this.firstAge = firstAge;
    this.fromStart = fromStart;
    this.savedAt = firstAge;
  }

  public long firstAge() {
    return firstAge;
  }

  /** A report, with the one before it. */
  public void add(long age, Usage before, Usage usage) {
    // A peak that has risen was reached between the two, however briefly.
    Long peak =
        (fromStart || before.peakMemoryBytes() != null)
                && !Objects.equals(before.peakMemoryBytes(), usage.peakMemoryBytes())
            ? usage.peakMemoryBytes()
            : null;
    // Of the time before this server's first report, only the totals of CPUs and GPUs are known.
    Long memory =
        !fromStart && count() == 0
            ? null
            : Stream.of(before.memoryBytes(), usage.memoryBytes(), peak)
                .filter(Objects::nonNull)
                .max(Long::compare)
                .orElse(null);
    add(new UseSample(age, usage.cpuSeconds(), memory, usage.gpuSeconds()));
    if (count() > MOST_SAMPLES) {
      List<UseSample> all = samples();
      step = Math.max(2 * step, 2 * (age - firstAge) / MOST_SAMPLES);
      parts = new double[0];
      all.forEach(this::add);
    }
  }

  /** Its last report still held at this age, so what the next one brings is no older than that. */
  public void unchangedUntil(long age, Usage reported) {
    if (age - get(count() - 1).ageMillis() >= FIRST_STEP) {
      add(age, reported, reported);
    }
  }

  /** The last sample moves on until it is a whole step past the one before it. */
  private void add(UseSample sample) {
    int count = count();
    long begins = count < 2 ? 0 : get(count - 2).ageMillis();
    double memory = number(sample.memoryBytes());
    if (count > 0 && get(count - 1).ageMillis() - begins < step) {
      double earlier = parts[parts.length - PARTS + MEMORY];
      memory = Double.isNaN(memory) || earlier > memory ? earlier : memory;
    } else {
      parts = Arrays.copyOf(parts, parts.length + PARTS);
    }
    int last = parts.length - PARTS;
    parts[last + AGE] = (double) sample.ageMillis();
    parts[last + CPU] = number(sample.cpuSeconds());
    parts[last + MEMORY] = memory;
    parts[last + GPU] = number(sample.gpuSeconds());
  }

  public List<UseSample> samples() {
    return IntStream.range(0, count()).mapToObj(this::get).toList();
  }

  /** The same up to this age, at which its last report still holds. */
  public List<UseSample> samplesUpTo(long age, Usage reported) {
    List<UseSample> samples = new ArrayList<>(samples());
    if (age - samples.getLast().ageMillis() > SILENCE) {
      samples.add(
          new UseSample(age, reported.cpuSeconds(), reported.memoryBytes(), reported.gpuSeconds()));
    }
    return samples;
  }

  /** Whether to store it now. A restart loses the detail of what came after that. */
  public boolean takeTurnToSave(long age) {
    boolean due = age - savedAt >= Math.max(SHORTEST_BETWEEN_SAVES, age / 8);
    savedAt = due ? age : savedAt;
    return due;
  }

  /** The attempt's own usage says all that there is to say of a shorter one. */
  public boolean isWorthKeeping() {
    return get(count() - 1).ageMillis() >= SHORTEST_KEPT;
  }

  private int count() {
    return parts.length / PARTS;
  }

  private UseSample get(int index) {
    int at = index * PARTS;
    Double memory = measured(parts[at + MEMORY]);
    return new UseSample(
        (long) parts[at + AGE],
        measured(parts[at + CPU]),
        memory == null ? null : memory.longValue(),
        measured(parts[at + GPU]));
  }

  private static double number(@Nullable Number measured) {
    return measured == null ? Double.NaN : measured.doubleValue();
  }

  private static @Nullable Double measured(double number) {
    return Double.isNaN(number) ? null : number;
  }
}
