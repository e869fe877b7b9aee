package dev.candor.bench.packing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.cli.command.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackingTest {
  private static final String NODES = "sn,cpu_milli,memory_mib,gpu\na,8000,1024,2\nb,8000,1024,2\n";
  private static final String PODS =
      "name,cpu_milli,memory_mib,num_gpu,gpu_milli\nx,1000,0,1,600\n";

  @TempDir Path folder;

  private Trace trace(String nodes, String pods) throws IOException {
    Files.writeString(folder.resolve(Trace.NODE_FILE), nodes);
    Files.writeString(folder.resolve(Trace.POD_FILE), pods);
    return Trace.read(folder);
  }

  @Test
  void aFractionThatNoDeviceHasRoomForIsSkipped() throws IOException {
    assertThat(Experiment.run(trace(NODES, PODS), 1).atEnd()).isEqualTo(60);
  }

  @Test
  void aSpreadsheetsCopyReadsAlike() throws IOException {
    assertThat(
            trace(
                "\uFEFF" + NODES.toUpperCase(Locale.ROOT).replace("\n", "\r\n") + ",,,\r\n\r\n",
                PODS.replace(",", " , ")))
        .isEqualTo(trace(NODES, PODS));
  }

  @Test
  void aRowOfTotalsIsNoNode() throws IOException {
    assertThat(trace(NODES + "Total,16000,2048,4\n", PODS)).isEqualTo(trace(NODES, PODS));
  }

  @Test
  void aBadNumberIsNamedWithItsRow() {
    assertThatThrownBy(() -> trace(NODES + "c,8000,lots,2\n", PODS))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("row 3: expected a whole number under memory_mib");
  }
}
