package dev.candor.model.history;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.UseSample;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt has used over time.
 *
 * @param resources what it holds
 * @param intervals from its start on, with no gaps
 */
public record UseView(
    int task, int attempt, boolean running, Resources resources, List<Interval> intervals) {
  /**
   * A part of its run, in seconds since its start. Null means not measured.
   *
   * @param cpu the busy cores on average, as {@code gpu} is the busy GPUs
   * @param memory the most bytes that were seen
   */
  public record Interval(
      double fromSeconds,
      double toSeconds,
      @Nullable Double cpu,
      @Nullable Long memory,
      @Nullable Double gpu) {}

  /** From samples in order of age. */
  public static UseView of(Attempt attempt, boolean running, List<UseSample> samples) {
    List<Interval> intervals = new ArrayList<>();
    UseSample before = new UseSample(0, 0.0, null, 0.0);
    for (UseSample sample : samples) {
      if (sample.ageMillis() > before.ageMillis()) {
        double seconds = Durations.seconds(sample.ageMillis() - before.ageMillis());
        intervals.add(
            new Interval(
                Durations.seconds(before.ageMillis()),
                Durations.seconds(sample.ageMillis()),
                rate(before.cpuSeconds(), sample.cpuSeconds(), seconds),
                sample.memoryBytes(),
                rate(before.gpuSeconds(), sample.gpuSeconds(), seconds)));
        before = sample;
      }
    }
    return new UseView(
        attempt.id().task(), attempt.id().number(), running, attempt.resources(), intervals);
  }

  private static @Nullable Double rate(
      @Nullable Double before, @Nullable Double after, double seconds) {
    return before == null || after == null || after < before
        ? null
        : Math.round(1_000 * (after - before) / seconds) / 1_000.0;
  }
}
