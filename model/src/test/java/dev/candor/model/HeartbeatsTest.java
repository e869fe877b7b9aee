package dev.candor.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.protocol.Heartbeats;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeartbeatsTest {
  @ParameterizedTest
  @CsvSource({"15000, 1000, 15000", "15000, 1003, 14997", "7300, 1000, 7000", "250, 1499, 250"})
  void aSlowBeatComesEarlyToFallOnATickAndAQuickOneKeepsItsPace(
      long interval, long now, long delay) {
    assertThat(Heartbeats.delay(interval, now)).isEqualTo(delay);
  }
}
