package dev.candor.cli.command;

import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Moments as people type and read them. A pipe gets RFC 3339. */
public final class Times {
  private static final DateTimeFormatter LOCAL =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

  private Times() {}

  /** "3m20s ago", or "in 5m". */
  public static String relative(Context context, Instant moment) {
    if (!context.out().isTerminal()) {
      return moment.truncatedTo(ChronoUnit.SECONDS).toString();
    }
    long seconds = Duration.between(moment, context.clock().instant()).toSeconds();
    String span = Durations.format(Math.abs(seconds) * 1_000);
    return seconds == 0 ? "just now" : seconds > 0 ? span + " ago" : "in " + span;
  }

  /** "2026-03-01 14:05:00 (3m20s ago)", in the local zone. */
  public static String full(Context context, Instant moment) {
    String relative = relative(context, moment);
    return context.out().isTerminal()
        ? absolute(context, moment) + " (" + relative + ")"
        : relative;
  }

  /** "2026-03-01 14:05:00", in the local zone. */
  public static String absolute(Context context, Instant moment) {
    return context.out().isTerminal()
        ? LOCAL.format(moment.atZone(context.clock().getZone()))
        : relative(context, moment);
  }

  /** A moment to come: "now", or "in 25m (14:32)". */
  public static String coming(Context context, Instant moment) {
    if (!moment.isAfter(context.clock().instant().plusSeconds(1))) {
      return "now";
    }
    return context.out().isTerminal()
        ? relative(context, moment) + " (" + clock(context, moment) + ")"
        : relative(context, moment);
  }

  /** "14:32" in the local zone, or "Mar 2 14:32" on another day. */
  public static String clock(Context context, Instant moment) {
    if (!context.out().isTerminal()) {
      return relative(context, moment);
    }
    ZonedDateTime local = moment.atZone(context.clock().getZone());
    boolean today = local.toLocalDate().equals(LocalDate.now(context.clock()));
    return DateTimeFormatter.ofPattern(today ? "HH:mm" : "MMM d HH:mm", Locale.ENGLISH)
        .format(local);
  }

  /** The time from the start to the end, or to now if there is no end yet. */
  public static String span(Context context, Instant start, @Nullable Instant end) {
    return Durations.format(
        Math.max(
            0, Duration.between(start, end == null ? context.clock().instant() : end).toMillis()));
  }

  public static String seconds(double seconds) {
    return Durations.format(Math.round(seconds * 1_000));
  }

  /**
   * Reads a duration from now, a date or a time in the local zone, or an RFC 3339 time.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public static Instant parseComing(Clock clock, String text) {
    try {
      if (!text.matches("\\d{4}-\\d\\d-\\d\\d.*")) {
        return clock.instant().plus(Durations.parse(text));
      }
      return text.matches(".{11}[\\d:]+")
          ? LocalDateTime.parse(text.replace(' ', 'T')).atZone(clock.getZone()).toInstant()
          : parse(clock, text);
    } catch (DateTimeParseException | IllegalArgumentException _) {
      throw new IllegalArgumentException(
          Words.quote(text)
              + " is not a time; write it like 2h (from now), 2027-01-05T08:00 or 2027-01-05T08:00:00Z");
    }
  }

  /**
   * Reads a duration ago, a date (its local midnight), or an RFC 3339 time.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public static Instant parse(Clock clock, String text) {
    try {
      if (text.matches("\\d{4}-\\d\\d-\\d\\d")) {
        return LocalDate.parse(text).atStartOfDay(clock.getZone()).toInstant();
      }
      return text.matches("\\d{4}-\\d\\d-\\d\\d.+")
          ? OffsetDateTime.parse(text.replace(' ', 'T')).toInstant()
          : clock.instant().minus(Durations.parse(text));
    } catch (DateTimeParseException | IllegalArgumentException _) {
      throw new IllegalArgumentException(
          Words.quote(text)
              + " is not a time; write it like 7d (ago), 2026-03-01 or 2026-03-01T14:00:00Z");
    }
  }
}
