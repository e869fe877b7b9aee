package dev.candor.simulator.replay;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.candor.simulator.scenario.Scenario;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The keys of one mapping in an exported file. Those that would only say the default are left out.
 */
final class Entry {
  private final Map<String, Object> fields = new LinkedHashMap<>();

  @JsonValue
  Map<String, Object> fields() {
    return fields;
  }

  /** Null leaves the key out. */
  Entry put(String key, @Nullable Object value) {
    if (value != null) {
      fields.put(key, value instanceof Duration duration ? time(duration.toMillis()) : value);
    }
    return this;
  }

  Entry put(String key, @Nullable Object value, @Nullable Object usual) {
    return put(key, Objects.equals(value, usual) ? null : value);
  }

  /** {@link Scenario#NEVER} leaves the key out. */
  Entry putTime(String key, long millis) {
    return put(key, millis == Scenario.NEVER ? null : time(millis));
  }

  static String time(long millis) {
    return BigDecimal.valueOf(millis, 3).stripTrailingZeros().toPlainString() + "s";
  }
}
