package dev.candor.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.importers.slurm.Hostlist;
import dev.candor.slurm.cluster.Amounts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The variables that libexec/candor-batch works out by itself. */
class SupervisorTest {
  @TempDir Path folder;

  @Test
  void itWritesListsAsTheCommandsDo() throws IOException {
    Random dice = new Random(1);
    List<String> names =
        List.of(
            "n1",
            "n2",
            "n3",
            "n9",
            "n10",
            "n08",
            "n09",
            "n010",
            "gpu1",
            "gpu2",
            "login",
            "7",
            "8",
            "r1n1",
            "n12345678901");
    for (int round = 0; round < 60; round++) {
      List<String> nodes = names.stream().filter(_ -> dice.nextInt(3) > 0).toList();
      List<Integer> cpus = nodes.stream().map(_ -> 2 + dice.nextInt(2)).toList();
      ProcessBuilder supervisor =
          new ProcessBuilder(
                  "../libexec/candor-batch",
                  "--run",
                  "printenv",
                  "SLURM_JOB_NODELIST",
                  "SLURM_JOB_CPUS_PER_NODE")
              .redirectErrorStream(true);
      supervisor
          .environment()
          .putAll(
              Map.of(
                  "CANDOR_SCRATCH",
                  folder.toString(),
                  "CANDOR_NODES",
                  String.join(",", nodes),
                  "CANDOR_CPUS",
                  cpus.stream().map(Object::toString).collect(Collectors.joining(","))));
      assertThat(supervisor.start().getInputStream())
          .asString(UTF_8)
          .isEqualTo(Hostlist.compress(nodes) + "\n" + Amounts.repeated(cpus) + "\n");
    }
  }

  @Test
  void theScriptsCodeSurvivesASignalThatEndsBothAtOnce() throws IOException, InterruptedException {
    for (int round = 0; round < 40; round++) {
      ProcessBuilder supervisor = new ProcessBuilder("../libexec/candor-batch", "job");
      supervisor
          .environment()
          .putAll(
              Map.of(
                  "CANDOR_SCRATCH",
                  folder.toString(),
                  "CANDOR_CPUS",
                  "1",
                  "CANDOR_BATCH_SCRIPT",
                  "#!/bin/sh\necho; exec sleep 60"));
      Process process = supervisor.start();
      assertThat(process.getInputStream().read()).isEqualTo('\n');
      Stream.concat(Stream.of(process.toHandle()), process.descendants())
          .toList()
          .forEach(ProcessHandle::destroy);
      assertThat(process.waitFor()).isEqualTo(143);
    }
  }
}
