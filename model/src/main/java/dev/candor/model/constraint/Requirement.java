package dev.candor.model.constraint;

import dev.candor.model.text.Coded;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A test of one label.
 *
 * @param key empty for the node's own name
 */
public record Requirement(String key, Operator operator, List<String> values) {
  /** As in Kubernetes. A label that is absent passes only the two negative ones. */
  public enum Operator implements Coded {
    IN,
    NOT_IN,
    EXISTS,
    ABSENT,
    ABOVE,
    BELOW
  }

  /** The value is null if there is no such label. */
  public boolean isMetBy(@Nullable String value) {
    return switch (operator) {
      case IN -> value != null && values.contains(value);
      case NOT_IN -> value == null || !values.contains(value);
      case EXISTS -> value != null;
      case ABSENT -> value == null;
      case ABOVE -> compare(value) > 0;
      case BELOW -> compare(value) < 0;
    };
  }

  /** 0 unless both are whole numbers. */
  private int compare(@Nullable String value) {
    try {
      return value == null || values.size() != 1
          ? 0
          : Long.compare(Long.parseLong(value), Long.parseLong(values.getFirst()));
    } catch (NumberFormatException _) {
      return 0;
    }
  }

  @Override
  public String toString() {
    String label = key.isEmpty() ? "name" : key;
    String among = String.join(",", values);
    return switch (operator) {
      case IN -> label + " in (" + among + ")";
      case NOT_IN -> label + " notin (" + among + ")";
      case EXISTS -> label;
      case ABSENT -> "!" + label;
      case ABOVE -> label + ">" + among;
      case BELOW -> label + "<" + among;
    };
  }
}
