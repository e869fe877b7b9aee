package dev.candor.agent.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Usage;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TallyTest {
  private Tally tally = Tally.begin(List.of("GPU-a", "GPU-b"), 0);
  private long now;

  private void sample(int seconds, String first, String second, boolean shared) {
    List<Reading> readings =
        Stream.of("GPU-a, " + first, "GPU-b, " + second)
            .map(line -> Reading.parse(line).orElseThrow())
            .toList();
    for (int i = 0; i < seconds; i++) {
      now += 1_000;
      tally = tally.plus(readings, shared, now);
    }
  }

  private void expect(Double busy, Long mebibytes, Double idle) {
    assertThat(tally.addTo(Usage.UNMEASURED, now))
        .isEqualTo(
            Usage.UNMEASURED.withGpus(busy, mebibytes == null ? null : mebibytes << 20, idle));
  }

  @Test
  void addsTheDevicesUpAndIsIdleOnlyWhileAllAre() {
    expect(null, null, null);
    sample(10, "100, 300", "50, 200", false);
    sample(5, "0, 400", "0, 0", false);
    expect(15.0, 500L, 5.0);
    sample(1, "0, 0", "1, 0", false);
    expect(15.01, 500L, 0.0);
  }

  @Test
  void timeThatWasNotSampledIsNeverTakenForIdle() {
    sample(10, "0, 1", "0, 0", false);
    now += 20_000;
    expect(0.0, 1L, null);
    sample(3, "0, 1", "0, 0", false);
    expect(0.0, 1L, 2.0);
    sample(60, "[N/A], 5", "0, 0", false);
    expect(null, 5L, null);
  }

  @Test
  void aNeighboursUseIsNotClaimed() {
    sample(2, "80, 100", "0, 0", true);
    sample(3, "0, 100", "0, 0", false);
    expect(null, null, 3.0);
  }
}
