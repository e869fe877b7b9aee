package dev.candor.model.budget;

import dev.candor.model.text.Coded;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.OptionalLong;

/** How often a budget begins anew. Periods are those of the calendar in UTC. */
public enum Renewal implements Coded {
  DAY,
  WEEK,
  MONTH,
  QUARTER,
  YEAR,
  ONCE;

  /** The start of the period that has this moment. */
  public long start(long moment) {
    LocalDate day = day(moment);
    return millis(
        switch (this) {
          case DAY -> day;
          case WEEK -> day.with(DayOfWeek.MONDAY);
          case MONTH -> day.withDayOfMonth(1);
          case QUARTER -> day.with(day.getMonth().firstMonthOfQuarter()).withDayOfMonth(1);
          case YEAR -> day.withDayOfYear(1);
          case ONCE -> LocalDate.EPOCH;
        });
  }

  /** Its end, if it has one. */
  public OptionalLong end(long moment) {
    LocalDate first = day(start(moment));
    return switch (this) {
      case DAY -> OptionalLong.of(millis(first.plusDays(1)));
      case WEEK -> OptionalLong.of(millis(first.plusWeeks(1)));
      case MONTH -> OptionalLong.of(millis(first.plusMonths(1)));
      case QUARTER -> OptionalLong.of(millis(first.plusMonths(3)));
      case YEAR -> OptionalLong.of(millis(first.plusYears(1)));
      case ONCE -> OptionalLong.empty();
    };
  }

  /** As in "5000 gpu-hours a month". */
  public String words() {
    return this == ONCE ? "in all" : "a " + code();
  }

  private static LocalDate day(long moment) {
    return LocalDate.ofInstant(Instant.ofEpochMilli(moment), ZoneOffset.UTC);
  }

  private static long millis(LocalDate day) {
    return day.atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli();
  }
}
