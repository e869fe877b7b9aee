package dev.candor.agent.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.program.StandIns;
import dev.candor.model.resource.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Three cards, of which the first has three instances, the second none, and the third is whole. */
class MigTest extends StandIns {
  private static final String TOOL =
      """
      instance() {
        echo "<mig_device><index>$1</index><gpu_instance_id>$2</gpu_instance_id>"
        echo "<compute_instance_id>$3</compute_instance_id></mig_device>"
      }
      case $1 in
        --query-gpu=index*) echo '0, GPU-aa, A100'; echo '1, GPU-bb, A100'; echo '2, GPU-cc, A100' ;;
        --query-gpu=uuid*) echo 'GPU-aa, [N/A]'; echo 'GPU-bb, 7'; eval "$LAST" ;;
        -L)
          echo 'GPU 0: A100 (UUID: GPU-aa)'
          echo '  MIG 1c.2g.10gb  Device  0: (UUID: MIG-a0)'
          echo '  MIG 1c.2g.10gb  Device  1: (UUID: MIG-a1)'
          [ -e "$0.destroyed" ] || echo '  MIG 1g.5gb      Device  2: (UUID: MIG-a2)'
          echo 'GPU 1: A100 (UUID: GPU-bb)'
          echo 'GPU 2: A100 (UUID: GPU-cc)' ;;
        -q)
          echo '<gpu id="0:7"><mig_mode><current_mig>Enabled</current_mig></mig_mode><mig_devices>'
          instance 0 3 0; instance 1 3 1; instance 2 9 0
          echo '</mig_devices><uuid>GPU-aa</uuid><minor_number>2</minor_number></gpu>'
          echo '<gpu id="0:8"><current_mig>Enabled</current_mig><mig_devices>None</mig_devices>'
          echo '<uuid>GPU-bb</uuid><minor_number>1</minor_number></gpu>'
          echo '<gpu id="0:9"><current_mig>Disabled</current_mig><mig_devices>None</mig_devices>'
          echo '<uuid>GPU-cc</uuid><minor_number>0</minor_number></gpu>' ;;
      esac
      """;

  @BeforeEach
  void layOut() throws IOException {
    install("nvidia-smi", TOOL);
    Files.writeString(folder.resolve("devices"), "195 nvidia\n238 nvidia-caps\n");
    Files.writeString(
        Files.createDirectories(folder.resolve("driver/nvidia-caps")).resolve("mig-minors"),
        """
        config 1
        gpu0/gi3/access 30
        gpu2/gi3/access 300
        gpu2/gi3/ci0/access 301
        gpu2/gi3/ci1/access 302
        gpu2/gi9/access 354
        gpu2/gi9/ci0/access 355
        """);
  }

  private Gpus detect() {
    return Gpus.detect(environment, Resources.NONE, Duration.ofMinutes(1), folder);
  }

  private static List<String> foreign(Gpus gpus, Integer... assigned) {
    return gpus.foreignTo(List.of(assigned)).stream()
        .map(device -> device.major() + ":" + device.minor())
        .toList();
  }

  @Test
  void instancesAreOfferedInPlaceOfTheirCardAndFencedFromEachOther() {
    Gpus gpus = detect();

    assertThat(gpus.resources()).isEqualTo(Resources.parse("gpu=4"));
    assertThat(gpus.ids(List.of(0, 1, 2, 3))).containsExactly("0:0", "0:1", "0:2", "2");
    assertThat(gpus.names(List.of(1), true)).containsExactly("MIG-a1");
    assertThat(foreign(gpus, 1))
        .containsExactlyInAnyOrder("195:0", "195:1", "238:301", "238:354", "238:355");
    assertThat(foreign(gpus, 3)).hasSize(7).doesNotContain("195:0");
    assertThat(gpus.names(List.of(3), true)).containsExactly("0");
    assertThat(gpus.names(List.of(3), false)).containsExactly("2");
  }

  @Test
  void theAgentMayBeShownACardOrOneInstance() {
    environment.put("CUDA_VISIBLE_DEVICES", "0");
    assertThat(detect().resources()).isEqualTo(Resources.parse("gpu=3"));
    environment.put("CUDA_VISIBLE_DEVICES", "MIG-a2");
    assertThat(detect().labels()).containsEntry("gpu_model", "A100 MIG 1g.5gb");
  }

  @Test
  void withAnyFileUnknownThereIsNoFence() throws IOException {
    assertThat(detect().canBeFenced()).isTrue();
    Files.delete(folder.resolve("devices"));
    assertThat(detect().canBeFenced()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          echo GPU-cc, 0                       |
          echo GPU-cc, 0; exit 15              |
          echo GPU-cc, 2                       | its GPU 2 (GPU-cc) has uncorrectable memory errors: 2
          echo 'GPU-cc, [GPU requires reset]'  | its GPU 2 (GPU-cc) reports [GPU requires reset]
          echo Unknown Error; exit 15          | its GPU 2 (GPU-cc) has vanished
          echo GPU-cc, 0; : > $0.destroyed     | its GPU 0:2 (MIG-a2) has vanished
          """)
  void onlyADeviceThatIsOfferedIsAFault(String last, String fault) throws InterruptedException {
    environment.put("LAST", last);
    assertThat(GpuCheck.of(detect(), Duration.ofMinutes(1)).orElseThrow().run())
        .isEqualTo(Optional.ofNullable(fault));
  }
}
