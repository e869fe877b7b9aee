package dev.candor.model.job;

import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Names;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A gang's wish to have all its tasks under one value of a node label, its domain.
 *
 * @param patience for how long it waits for that; null for ever
 */
public record Topology(String label, @Nullable Duration patience) {
  private static final Duration USUAL_PATIENCE = Duration.ofMinutes(30);

  public static Topology within(String label) {
    return new Topology(label, null);
  }

  public static Topology prefer(String label) {
    return new Topology(label, USUAL_PATIENCE);
  }

  /**
   * Reads {@code {within: rack}} or {@code {prefer: rack, wait: 1h}}; or the same as {@code
   * prefer=rack,wait=1h}.
   */
  static Topology read(Value value) {
    Fields fields =
        new Fields(
            value instanceof Value.Scalar ? pairs(value) : value,
            List.of("within", "prefer", "wait"));
    if (fields.get("within").isPresent() == fields.get("prefer").isPresent()) {
      throw value.invalid("give one of within and prefer, as in {within: rack}");
    }
    if (fields.get("prefer").isPresent()) {
      return new Topology(
          fields.require("prefer").as(Names::dotted),
          fields.get("wait").map(Value::duration).orElse(USUAL_PATIENCE));
    }
    if (fields.get("wait").isPresent()) {
      throw fields
          .place("wait")
          .invalid("applies only with prefer; with within, a gang waits for as long as it takes");
    }
    return within(fields.require("within").as(Names::dotted));
  }

  private static Value pairs(Value value) {
    List<Value> members = new ArrayList<>();
    for (String pair : value.text().split(",", -1)) {
      String[] sides = pair.split("[=:]", 2);
      if (sides.length < 2) {
        throw value.invalid("write it like within=rack, or prefer=rack,wait=1h");
      }
      members.add(new Value.Scalar(sides[0].strip(), value.line(), sides[1].strip()));
    }
    return new Value.Mapping(value.key(), value.line(), members);
  }

  /** As a job file spells it. */
  public Map<String, Object> asWritten() {
    return patience == null
        ? Map.of("within", label)
        : new TreeMap<>(Map.of("prefer", label, "wait", Durations.exact(patience.toMillis())));
  }
}
