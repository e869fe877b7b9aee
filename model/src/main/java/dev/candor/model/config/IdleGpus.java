package dev.candor.model.config;

import dev.candor.model.document.Fields;
import dev.candor.model.document.Value;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a queue does about a task whose GPUs are all idle for so long.
 *
 * @param stopAfter null if it only warns
 */
public record IdleGpus(Duration warnAfter, @Nullable Duration stopAfter) {
  /** Empty for {@code off}. */
  static Optional<IdleGpus> read(Value value) {
    if (value instanceof Value.Scalar) {
      if (!value.text().equals("off")) {
        throw value.invalid("write it like {warn_after: 1h, stop_after: 2h}, or off");
      }
      return Optional.empty();
    }
    Fields fields = new Fields(value, List.of("warn_after", "stop_after"));
    Duration warnAfter = fields.require("warn_after").positiveDuration();
    Duration stopAfter = fields.get("stop_after").map(Value::duration).orElse(null);
    if (stopAfter != null && stopAfter.compareTo(warnAfter) <= 0) {
      throw fields
          .place("stop_after")
          .invalid("must be longer than warn_after, so that the warning comes first");
    }
    return Optional.of(new IdleGpus(warnAfter, stopAfter));
  }
}
