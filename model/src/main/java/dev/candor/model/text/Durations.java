package dev.candor.model.text;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people type and read them. */
public final class Durations {
  public static final Duration LONGEST = Duration.ofDays(36_500);
  private static final Pattern CLOCK =
      Pattern.compile("(?:(\\d{1,5})-)?(\\d{1,6}):([0-5]\\d):([0-5]\\d)");
  private static final Pattern PART =
      Pattern.compile("\\G\\s*(\\d{1,12}(?:\\.\\d{1,9})?)\\s*([a-z]+)");

  private Durations() {}

  /**
   * Reads {@code 90s}, {@code 1h30m}, {@code 2 days} or {@code 01:30:00}.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public static Duration parse(String text) {
    String plain = text.strip().toLowerCase(Locale.ROOT);
    Matcher clock = CLOCK.matcher(plain);
    if (clock.matches()) {
      String days = Objects.requireNonNullElse(clock.group(1), "0");
      plain = "%sd%sh%sm%ss".formatted(days, clock.group(2), clock.group(3), clock.group(4));
    }
    BigDecimal millis = BigDecimal.ZERO;
    int end = 0;
    for (Matcher part = PART.matcher(plain); part.find(); end = part.end()) {
      millis =
          millis.add(
              new BigDecimal(part.group(1))
                  .multiply(BigDecimal.valueOf(unit(part.group(2), text))));
    }
    if (end == 0 || end < plain.length()) {
      throw unreadable(text);
    }
    if (millis.compareTo(BigDecimal.valueOf(LONGEST.toMillis())) > 0) {
      throw new IllegalArgumentException(Words.quote(text) + " is more than 100 years");
    }
    return Duration.ofMillis(millis.longValue());
  }

  private static long unit(String word, String text) {
    return switch (word) {
      case "ms" -> 1;
      case "s", "sec", "secs", "second", "seconds" -> 1_000;
      case "m", "min", "mins", "minute", "minutes" -> 60_000;
      case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
      case "d", "day", "days" -> 86_400_000;
      case "w", "week", "weeks" -> 604_800_000;
      default -> throw unreadable(text);
    };
  }

  private static IllegalArgumentException unreadable(String text) {
    return new IllegalArgumentException(
        Words.quote(text)
            + " is not a duration with a unit; write it like 90s, 1h30m, 2d or 01:30:00");
  }

  /** The two largest units: "450ms", "2.5s", "3m20s", "2d4h". */
  public static String format(long millis) {
    if (millis > 0 && millis < 1_000) {
      return millis + "ms";
    }
    long seconds = millis / 1_000;
    if (seconds < 10) {
      return BigDecimal.valueOf(millis / 100, 1).stripTrailingZeros().toPlainString() + "s";
    }
    if (seconds < 60) {
      return seconds + "s";
    }
    if (seconds < 3_600) {
      return pair(seconds / 60, "m", seconds % 60, "s");
    }
    return seconds < 86_400
        ? pair(seconds / 3_600, "h", seconds / 60 % 60, "m")
        : pair(seconds / 86_400, "d", seconds / 3_600 % 24, "h");
  }

  private static String pair(long large, String largeUnit, long small, String smallUnit) {
    return large + largeUnit + (small == 0 ? "" : small + smallUnit);
  }

  /** As {@link #parse} reads it back: "1d2h40m". */
  public static String exact(long millis) {
    Duration time = Duration.ofMillis(millis);
    String text =
        "%sd%sh%sm%ss%sms"
            .formatted(
                time.toDays(),
                time.toHoursPart(),
                time.toMinutesPart(),
                time.toSecondsPart(),
                time.toMillisPart());
    return millis == 0 ? "0s" : text.replaceAll("(?<!\\d)0[a-z]+", "");
  }

  /** Milliseconds as the seconds that JSON shows. */
  public static double seconds(long millis) {
    return millis / 1_000.0;
  }
}
