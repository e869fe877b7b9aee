package dev.candor.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
  private final Clock clock =
      Clock.fixed(Instant.parse("2026-03-08T12:00:00Z"), ZoneOffset.ofHours(2));

  @ParameterizedTest
  @CsvSource({
    "7d, 2026-03-01T12:00:00Z",
    "01:30:00, 2026-03-08T10:30:00Z",
    "2026-03-01, 2026-02-28T22:00:00Z",
    "2026-03-01 14:00:00-05:00, 2026-03-01T19:00:00Z"
  })
  void aTimeIsADurationAgoALocalDateOrAMoment(String text, Instant meant) {
    assertThat(Times.parse(clock, text)).isEqualTo(meant);
  }

  @ParameterizedTest
  @ValueSource(strings = {"7", "2026-02-30", "2026-03-01T14:00:00"})
  void whatCouldBeMisreadIsRefused(String text) {
    assertThatThrownBy(() -> Times.parse(clock, text)).hasMessageContaining("is not a time");
  }
}
