package dev.candor.model.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.candor.model.text.Durations;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Milliseconds by reason. */
public final class WaitTotals {
  private static final WaitReason[] REASONS = WaitReason.values();

  public static final WaitTotals NONE = new WaitTotals(new long[REASONS.length]);

  private final long[] millis;

  private WaitTotals(long[] millis) {
    this.millis = millis;
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static WaitTotals of(Map<WaitReason, Long> byReason) {
    long[] millis = new long[REASONS.length];
    byReason.forEach((reason, amount) -> millis[slot(reason)] = amount);
    return new WaitTotals(millis);
  }

  @SuppressWarnings("EnumOrdinal") // Only in memory: JSON goes by name.
  private static int slot(WaitReason reason) {
    return reason.ordinal();
  }

  /** Keyed by text, since Jackson would look up how to write the enum again on every call. */
  @JsonValue
  Map<String, Long> byCode() {
    Map<String, Long> byCode = new LinkedHashMap<>();
    millis().forEach((reason, amount) -> byCode.put(reason.code(), amount));
    return byCode;
  }

  /** The reasons that took any time, in their order. */
  public Map<WaitReason, Long> millis() {
    Map<WaitReason, Long> byReason = new EnumMap<>(WaitReason.class);
    for (int i = 0; i < millis.length; i++) {
      if (millis[i] != 0) {
        byReason.put(REASONS[i], millis[i]);
      }
    }
    return byReason;
  }

  public Map<WaitReason, Double> seconds() {
    Map<WaitReason, Double> seconds = new EnumMap<>(WaitReason.class);
    millis().forEach((reason, amount) -> seconds.put(reason, Durations.seconds(amount)));
    return seconds;
  }

  public long total() {
    return Arrays.stream(millis).sum();
  }

  public WaitTotals plus(WaitReason reason, long amount) {
    if (amount == 0) {
      return this;
    }
    long[] sum = millis.clone();
    sum[slot(reason)] += amount;
    return new WaitTotals(sum);
  }

  public WaitTotals plus(WaitTotals other) {
    return add(other, 1);
  }

  public WaitTotals minus(WaitTotals other) {
    return add(other, -1);
  }

  private WaitTotals add(WaitTotals other, int sign) {
    long[] sum = millis.clone();
    Arrays.setAll(sum, i -> millis[i] + sign * other.millis[i]);
    return new WaitTotals(sum);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof WaitTotals that && Arrays.equals(millis, that.millis);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(millis);
  }

  @Override
  public String toString() {
    return millis().toString();
  }
}
