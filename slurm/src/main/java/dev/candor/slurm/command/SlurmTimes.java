package dev.candor.slurm.command;

import dev.candor.model.text.Words;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Moments and spans as Slurm's commands read and write them. */
public record SlurmTimes(Clock clock, String format) {
  private static final Pattern RELATIVE = Pattern.compile("now(?:([+-]\\d{1,9})([a-z]*))?");
  private static final Pattern DATE =
      Pattern.compile(
          "(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:t|-| |$)|(\\d\\d)[/.]?(\\d\\d)(?:[/.]?(\\d\\d))?(?:t|-| |$)");
  private static final Pattern TIME = Pattern.compile("(\\d\\d?):(\\d\\d)(?::(\\d\\d))? ?([ap]m)?");
  private static final Map<String, String> NAMED =
      Map.of(
          "midnight",
          "0:00",
          "noon",
          "12:00",
          "elevenses",
          "11:00",
          "fika",
          "15:00",
          "teatime",
          "16:00");
  private static final Map<String, Long> UNITS =
      Map.of("seconds", 1L, "minutes", 60L, "hours", 3_600L, "days", 86_400L, "weeks", 604_800L);
  private static final String STANDARD = "%FT%T";

  /** For strftime's symbols. */
  private static final Map<String, String> SYMBOLS =
      Map.ofEntries(
          Map.entry("F", "uuuu-MM-dd"),
          Map.entry("T", "HH:mm:ss"),
          Map.entry("R", "HH:mm"),
          Map.entry("D", "MM/dd/uu"),
          Map.entry("Y", "uuuu"),
          Map.entry("y", "uu"),
          Map.entry("m", "MM"),
          Map.entry("d", "dd"),
          Map.entry("H", "HH"),
          Map.entry("M", "mm"),
          Map.entry("S", "ss"),
          Map.entry("b", "MMM"),
          Map.entry("B", "MMMM"),
          Map.entry("a", "EEE"),
          Map.entry("A", "EEEE"),
          Map.entry("z", "xx"),
          Map.entry("Z", "zzz"),
          Map.entry("j", "DDD"),
          Map.entry("%", "'%'"));

  private static final Pattern SYMBOL = Pattern.compile("%(.)");
  private static final DateTimeFormatter USUAL =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss", Locale.ROOT);

  public static SlurmTimes of(Session session) {
    return new SlurmTimes(
        session.clock(),
        session
            .variable("SLURM_TIME_FORMAT")
            .filter(given -> given.contains("%"))
            .orElse(STANDARD));
  }

  /** A time of day that has passed is tomorrow's. */
  public Instant coming(String text) {
    return parse(text, true);
  }

  /** A time of day is today's. */
  public Instant past(String text) {
    return parse(text, false);
  }

  private Instant parse(String typed, boolean coming) {
    String text = typed.strip().toLowerCase(Locale.ROOT);
    Matcher relative = RELATIVE.matcher(text);
    if (relative.matches()) {
      return relative.group(1) == null
          ? clock.instant()
          : clock
              .instant()
              .plusSeconds(Long.parseLong(relative.group(1)) * unit(relative.group(2), typed));
    }
    try {
      LocalDate today = LocalDate.now(clock);
      if (text.equals("today") || text.equals("tomorrow")) {
        return today
            .plusDays(text.equals("today") ? 0 : 1)
            .atStartOfDay(clock.getZone())
            .toInstant();
      }
      Matcher date = DATE.matcher(text);
      boolean dated = date.lookingAt();
      String rest = dated ? text.substring(date.end()) : NAMED.getOrDefault(text, text);
      ZonedDateTime moment =
          (dated ? date(date, today) : today)
              .atTime(dated && rest.isEmpty() ? LocalTime.MIDNIGHT : time(rest, typed))
              .atZone(clock.getZone());
      return (coming && !dated && moment.toInstant().isBefore(clock.instant())
              ? moment.plusDays(1)
              : moment)
          .toInstant();
    } catch (DateTimeException _) {
      throw invalid(typed);
    }
  }

  private static long unit(String word, String typed) {
    return word.isEmpty()
        ? 1
        : UNITS.entrySet().stream()
            .filter(unit -> unit.getKey().startsWith(word))
            .findFirst()
            .orElseThrow(() -> invalid(typed))
            .getValue();
  }

  private static LocalDate date(Matcher parts, LocalDate today) {
    return parts.group(1) != null
        ? LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3))
        : LocalDate.of(
            parts.group(6) == null ? today.getYear() : 2000 + number(parts, 6),
            number(parts, 4),
            number(parts, 5));
  }

  private static LocalTime time(String text, String typed) {
    Matcher parts = TIME.matcher(text);
    if (!parts.matches()) {
      throw invalid(typed);
    }
    int hour =
        parts.group(4) == null
            ? number(parts, 1)
            : number(parts, 1) % 12 + (parts.group(4).equals("pm") ? 12 : 0);
    return LocalTime.of(hour, number(parts, 2), parts.group(3) == null ? 0 : number(parts, 3));
  }

  private static int number(Matcher parts, int group) {
    return Integer.parseInt(parts.group(group));
  }

  private static IllegalArgumentException invalid(String typed) {
    return new IllegalArgumentException(
        Words.quote(typed) + " is not a time like 16:00, now+1hour or 2027-01-05T08:00");
  }

  /** In SLURM_TIME_FORMAT, or the other text for none. */
  public String write(@Nullable Instant moment, String none) {
    if (moment == null) {
      return none;
    }
    ZonedDateTime local = moment.atZone(clock.getZone());
    return format.equals(STANDARD)
        ? USUAL.format(local)
        : SYMBOL
            .matcher(format)
            .replaceAll(
                symbol -> {
                  String pattern = SYMBOLS.get(symbol.group(1));
                  return Matcher.quoteReplacement(
                      symbol.group(1).equals("s")
                          ? Long.toString(moment.getEpochSecond())
                          : pattern == null
                              ? symbol.group()
                              : DateTimeFormatter.ofPattern(pattern, Locale.US).format(local));
                });
  }

  /** The present moment, as it stands above the long tables of squeue and sinfo. */
  public static String heading(Clock clock) {
    return new SlurmTimes(clock, "%a %b %d %T %Y").write(clock.instant(), "");
  }

  /** As squeue and sinfo write a span: 0:05, 1:00:00 or 2-00:00:00. */
  public static String brief(Duration span) {
    return span.toDays() > 0
        ? full(span)
        : (span.toHours() > 0 ? span.toHours() + ":" + two(span.toMinutesPart()) : span.toMinutes())
            + ":"
            + two(span.toSecondsPart());
  }

  /** As sacct and scontrol do: 00:00:05 or 2-00:00:00. */
  public static String full(Duration span) {
    return (span.toDays() > 0 ? span.toDays() + "-" : "")
        + two(span.toHoursPart())
        + ":"
        + two(span.toMinutesPart())
        + ":"
        + two(span.toSecondsPart());
  }

  private static String two(int number) {
    return (number < 10 ? "0" : "") + number;
  }
}
