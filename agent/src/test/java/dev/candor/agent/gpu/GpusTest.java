package dev.candor.agent.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.candor.agent.program.StandIns;
import dev.candor.model.resource.Resources;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpusTest extends StandIns {
  private static final String FOUR =
      """
      echo '0, GPU-aa00, NVIDIA H100 80GB HBM3'
      echo '1, GPU-aa11, NVIDIA H100 80GB HBM3'
      echo 'WARNING: infoROM is corrupted at gpu 0000:3B:00.0'
      echo '2, GPU-bb22, NVIDIA H100 80GB HBM3'
      echo '3, GPU-cc33, Tesla T4'
      """;

  private Gpus detect() {
    return Gpus.detect(environment, Resources.NONE);
  }

  private static List<String> offered(Gpus gpus) {
    int count = (int) (gpus.resources().get(Resources.GPU) / Resources.WHOLE);
    return gpus.ids(IntStream.range(0, count).boxed().toList());
  }

  @Test
  void aTaskSeesItsOwnDevicesInTheOrderOfTheBus() throws IOException {
    install("nvidia-smi", FOUR);
    Gpus gpus = detect();

    assertThat(gpus.resources()).isEqualTo(Resources.parse("gpu=4"));
    assertThat(gpus.variables(List.of(1, 3), false))
        .containsOnly(
            entry("CUDA_VISIBLE_DEVICES", "1,3"), entry("CUDA_DEVICE_ORDER", "PCI_BUS_ID"));
    assertThat(gpus.variables(List.of(), false)).containsOnly(entry("CUDA_VISIBLE_DEVICES", ""));
    assertThat(gpus.canBeFenced()).isFalse();
    assertThat(warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2,0          | 2 0 | NVIDIA H100 80GB HBM3
          GPU-cc33     | 3   | Tesla T4
          GPU-bb, 3    | 2 3 | mixed
          1,7,0        | 1   | NVIDIA H100 80GB HBM3
          1,GPU-aa11   | 1   | NVIDIA H100 80GB HBM3
          GPU-aa       | ''  |
          -1           | ''  |
          ''           | ''  |
          """)
  void offersOnlyWhatTheAgentItselfMaySee(String visible, String ids, String model)
      throws IOException {
    install("nvidia-smi", FOUR);
    environment.put("CUDA_VISIBLE_DEVICES", visible);
    Gpus gpus = detect();

    assertThat(String.join(" ", offered(gpus))).isEqualTo(ids);
    assertThat(gpus.labels().get("gpu_model")).isEqualTo(model);
  }

  @Test
  void withoutTheToolStatedDevicesArePlainIndexes() {
    assertThat(detect().resources()).isEqualTo(Resources.NONE);
    Gpus gpus = Gpus.detect(environment, Resources.parse("gpu=2"));

    assertThat(gpus.variables(List.of(0, 1), false)).containsEntry("CUDA_VISIBLE_DEVICES", "0,1");
    assertThat(gpus.labels()).isEmpty();
    assertThat(warnings()).isEmpty();
  }

  @Test
  void statingFewerOffersTheFirstAndStatingMoreIsOneWarning() throws IOException {
    install("nvidia-smi", FOUR);
    Gpus fewer = Gpus.detect(environment, Resources.parse("gpu=2"));
    assertThat(offered(fewer)).containsExactly("0", "1");
    assertThat(fewer.labels()).containsOnly(entry("gpu_model", "NVIDIA H100 80GB HBM3"));

    assertThat(Gpus.detect(environment, Resources.parse("gpu=5")).ids(List.of(4)))
        .containsExactly("4");
    assertThat(warnings()).singleElement().asString().contains("5 GPUs", "can see 4");
  }

  @Test
  void theOperatorMayVouchForDevicesThatWereNotDetected() {
    environment.put("CUDA_VISIBLE_DEVICES", "MIG-11aa,MIG-22bb");

    assertThat(Gpus.detect(environment, Resources.parse("gpu=2")).ids(List.of(1)))
        .containsExactly("MIG-22bb");
  }

  @Test
  void devicesOfUnknownModelGetNoLabel() throws IOException {
    install("nvidia-smi", "echo 0; echo 1");

    assertThat(offered(detect())).containsExactly("0", "1");
    assertThat(detect().labels()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          echo 0; echo Driver/library version mismatch; exit 18 | code 18: Driver/library version mismatch
          echo nonsense                                         | answered "nonsense"
          """)
  void aBrokenToolMeansNoneAndOneWarning(String script, String cause) throws IOException {
    install("nvidia-smi", script);

    assertThat(detect().resources()).isEqualTo(Resources.NONE);
    assertThat(warnings()).singleElement().asString().contains(cause);
  }

  @Test
  void aToolThatHangsIsGivenUp() throws IOException {
    install("nvidia-smi", "echo 0; exec /bin/sleep 600");

    assertThat(Gpus.detect(environment, Resources.NONE, Duration.ofSeconds(1), folder).resources())
        .isEqualTo(Resources.NONE);
    assertThat(warnings()).singleElement().asString().contains("no answer within 1s");
  }

  @Test
  void statingNoneAsksNoTool() throws IOException {
    install("nvidia-smi", "exit 9");

    assertThat(Gpus.detect(environment, Resources.parse("gpu=0")).labels()).isEmpty();
    assertThat(warnings()).isEmpty();
  }
}
