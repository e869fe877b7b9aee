package dev.candor.model.task;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import dev.candor.model.text.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A signal that tells a task to save its work: so long before its time limit, and at once when a
 * preemption or a drain stops it.
 *
 * @param mainOnly whether only the task's first process gets it, which may pass it on
 */
public record Warn(
    TaskSignal signal,
    Duration before,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean mainOnly) {
  private static final Duration USUAL = Duration.ofMinutes(1);

  /** Reads {@code {signal: USR1, before: 2m}}, or {@code USR1@2m}. */
  public static Warn read(Value value) {
    if (value instanceof Value.Mapping) {
      Fields fields = new Fields(value, List.of("signal", "before", "main_only"));
      return new Warn(
          fields.require("signal").as(Warn::catchable),
          fields.get("before").map(Value::duration).orElse(USUAL),
          fields.get("main_only").map(Value::truth).orElse(false));
    }
    return value.as(
        text -> {
          String[] parts = text.split("@", 2);
          return new Warn(
              catchable(parts[0]), parts.length == 1 ? USUAL : Durations.parse(parts[1]), false);
        });
  }

  private static TaskSignal catchable(String text) {
    TaskSignal signal = TaskSignal.parse(text);
    if (signal == TaskSignal.KILL || signal == TaskSignal.STOP) {
      throw new IllegalArgumentException(
          "no program can handle " + signal + "; choose another, such as USR1");
    }
    return signal;
  }

  /** As a job file spells it. */
  public Map<String, Object> asWritten() {
    Map<String, Object> written =
        new TreeMap<>(
            Map.of("signal", signal.name(), "before", Durations.exact(before.toMillis())));
    if (mainOnly) {
      written.put("main_only", true);
    }
    return written;
  }
}
