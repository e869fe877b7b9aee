package dev.candor.model.waste;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.resource.Resources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RightSizeTest {
  private static final long MEBIBYTE = 1 << 20;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cpu=8              | 102 |     |     |      | cpu=1
          cpu=8              | 110 |     |     |      | cpu=2
          cpu=8              | 650 |     |     |      | cpu=8
          cpu=0.5            | 0   |     |     |      | cpu=0.5
          cpu=8,memory=16Gi  |     | 900 |     |      | cpu=8,memory=1280Mi
          cpu=1,memory=1Gi   |     | 700 |     |      | cpu=1,memory=1Gi
          cpu=1              |     | 700 |     |      | cpu=1
          cpu=1,gpu=4        |     |     | 95  | 9000 | cpu=1,gpu=1
          cpu=1,gpu=4        |     |     | 0   | 9000 | cpu=1,gpu=1
          cpu=1,gpu=4        |     |     | 0   | 1    | cpu=1,gpu=0
          gpu=1              |     |     | 0   | 0    | gpu=1
          cpu=1,gpu=4,seat=2 |     |     |     |      | cpu=1,gpu=4,seat=2
          """)
  void onlyWhatWasMeasuredIsCutAndOnlyIfThatSavesAQuarter(
      String request,
      Double cpuSeconds,
      Long peakMebibytes,
      Double gpuSeconds,
      Long gpuMebibytes,
      String enough) {
    Usage usage =
        new Usage(cpuSeconds, bytes(peakMebibytes), null, null)
            .withGpus(gpuSeconds, bytes(gpuMebibytes), null);

    assertThat(enough(request, usage, Termination.SUCCEEDED)).isEqualTo(Resources.parse(enough));
  }

  @Test
  void neitherAPauseNorAKillForMemoryCountsAsWaste() {
    Usage usage = new Usage(200.0, MEBIBYTE, null, null).withPaused(50_000);

    assertThat(enough("cpu=4,memory=8Gi", usage, Termination.OUT_OF_MEMORY))
        .isEqualTo(Resources.parse("cpu=4,memory=8Gi"));
  }

  private static Long bytes(Long mebibytes) {
    return mebibytes == null ? null : mebibytes * MEBIBYTE;
  }

  private static Resources enough(String request, Usage usage, Termination end) {
    Resources held = Resources.parse(request);
    return RightSize.enough(held, RightSize.used(held, usage, 100_000, end));
  }
}
