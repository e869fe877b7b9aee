package dev.candor.agent.check;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FlappingTest {
  private static final long MINUTE = 60_000;
  private final Flapping flapping = new Flapping();

  private void failAt(long... minutes) {
    for (long minute : minutes) {
      flapping.departed(minute * MINUTE);
      flapping.failing("the fan stopped", minute * MINUTE);
    }
  }

  @Test
  void threeDeparturesWithinAnHourHoldTheNodeForAnHour() {
    failAt(0, 40, 80);
    assertThat(flapping.hold(81 * MINUTE)).isEmpty();
    failAt(90);
    assertThat(flapping.hold(149 * MINUTE)).get().asString().endsWith("the fan stopped");
    assertThat(flapping.hold(150 * MINUTE)).isEmpty();
  }
}
