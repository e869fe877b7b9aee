package dev.candor.agent.gpu;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One look at one GPU. Null is what the driver does not tell. */
record Reading(String card, @Nullable Integer percent, @Nullable Long bytes) {
  static final String FIELDS = "uuid,utilization.gpu,memory.used";

  private static final Pattern LINE =
      Pattern.compile("(GPU-[^,]*), (?:(\\d{1,3})|[^,]*), (?:(\\d{1,9})|[^,]*)");

  static Optional<Reading> parse(String line) {
    Matcher fields = LINE.matcher(line.strip());
    return fields.matches()
        ? Optional.of(
            new Reading(
                fields.group(1),
                fields.group(2) == null ? null : Integer.valueOf(fields.group(2)),
                fields.group(3) == null
                    ? null
                    : Long.valueOf(Long.parseLong(fields.group(3)) << 20)))
        : Optional.empty();
  }
}
