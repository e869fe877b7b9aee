package dev.candor.agent.gpu;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Usage;
import dev.candor.model.text.Durations;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt's GPUs have done so far. Times are the node's own.
 *
 * @param at of the last sample of their utilization
 * @param seenMillis how much of its life the samples cover
 * @param mingled whether another attempt has held a part of one of them, whose use cannot be told
 *     apart
 */
record Tally(
    List<String> cards,
    long began,
    long at,
    long seenMillis,
    double busySeconds,
    @Nullable Long peakBytes,
    long idleMillis,
    boolean mingled) {
  /** A sample says nothing of a longer time before it. */
  private static final long LONGEST_GAP_MILLIS = 5_000;

  /** Enough for a restart of the agent. */
  private static final long FORGIVEN_MILLIS = 30_000;

  static Tally begin(List<String> cards, long now) {
    return new Tally(cards, now, now, 0, 0, null, 0, false);
  }

  /** With a reading for each of its cards. */
  Tally plus(List<Reading> readings, boolean shared, long now) {
    Long peak = peakBytes;
    if (readings.stream().allMatch(reading -> reading.bytes() != null)) {
      long bytes = readings.stream().mapToLong(reading -> requireNonNull(reading.bytes())).sum();
      peak = peak == null ? bytes : Math.max(peak, bytes);
    }
    if (readings.stream().anyMatch(reading -> reading.percent() == null)) {
      return new Tally(
          cards, began, at, seenMillis, busySeconds, peak, idleMillis, mingled || shared);
    }
    int percent = readings.stream().mapToInt(reading -> requireNonNull(reading.percent())).sum();
    boolean gap = now - at > LONGEST_GAP_MILLIS;
    long millis = gap ? 0 : Math.max(0, now - at);
    return new Tally(
        cards,
        began,
        now,
        seenMillis + millis,
        busySeconds + Durations.seconds(millis) * percent / 100,
        peak,
        gap || percent > 0 ? 0 : idleMillis + millis,
        mingled || shared);
  }

  /** Too low a figure would accuse its user of waste, so one with large holes is not given. */
  Usage addTo(Usage usage, long now) {
    long life = now - began;
    boolean covered = seenMillis > 0 && life - seenMillis <= Math.max(FORGIVEN_MILLIS, life / 10);
    boolean fresh = seenMillis > 0 && now - at <= LONGEST_GAP_MILLIS;
    return usage.withGpus(
        covered && !mingled ? Math.round(busySeconds * 1_000) / 1_000.0 : null,
        mingled ? null : peakBytes,
        fresh ? Durations.seconds(idleMillis) : null);
  }
}
