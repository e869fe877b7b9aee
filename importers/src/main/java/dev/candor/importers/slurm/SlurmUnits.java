package dev.candor.importers.slurm;

import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times and sizes as Slurm means them. Each method throws a message for the user. */
public final class SlurmUnits {
  private static final Pattern TIME =
      Pattern.compile("(?:(\\d{1,4})-)?(\\d{1,6})(?::(\\d{1,6}))?(?::(\\d{1,6}))?");

  private SlurmUnits() {}

  /** A bare number is minutes, two are minutes and seconds; after days, they start with hours. */
  public static Duration time(String text) {
    Matcher parts = TIME.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          Words.quote(text)
              + " is not a time; write MINUTES, MINUTES:SECONDS, HOURS:MINUTES:SECONDS or DAYS-HOURS[:MINUTES[:SECONDS]]");
    }
    long seconds = parts.group(1) == null ? 0 : Long.parseLong(parts.group(1)) * 86_400;
    long unit = parts.group(1) != null || parts.group(4) != null ? 3_600 : 60;
    for (int group = 2; group <= 4 && parts.group(group) != null; group++, unit /= 60) {
      seconds += Long.parseLong(parts.group(group)) * unit;
    }
    return Duration.ofSeconds(seconds);
  }

  /** Empty for no limit. */
  public static Optional<Duration> limit(String text) {
    return text.strip().matches("(?i)-1|unlimited|infinite")
        ? Optional.empty()
        : Optional.of(time(text)).filter(Duration::isPositive);
  }

  /** In bytes. A bare number is mebibytes, and every unit is binary. */
  public static long memory(String text) {
    return Quantities.parse(
        Resources.MEMORY, text.strip().matches("[\\d.]+") ? text.strip() + "M" : text);
  }
}
