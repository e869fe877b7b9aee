package dev.candor.cli.imports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.cli.OnOneCluster;
import dev.candor.cli.Result;
import dev.candor.model.job.WaitReason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Other schedulers' files through the commands, and Slurm's scripts on a real agent. */
class MovingInTest extends OnOneCluster {
  private static final Path FIXTURES = Path.of("../importers/src/test/resources").toAbsolutePath();

  MovingInTest() {
    super("queues: {default: {}, short: {}}");
  }

  private static String fixture(String name) {
    return FIXTURES.resolve(name).toString();
  }

  @ParameterizedTest
  @CsvSource({
    "yarn, capacity-scheduler.xml, maximum-am-resource-percent: not carried over: ",
    "YuniKorn, queues.yaml, priority.offset: not carried over: ",
    "ducc, ducc/ducc.classes, 'the agents of f1, f2, f3'"
  })
  void aConfigurationGoesToStdoutAndWhatDiffersToStderr(
      String scheduler, String file, String note) {
    Result result = cli.run("import", scheduler, fixture(file));
    assertThat(result.err()).contains(fixture(file) + ":", note);
    assertThat(cli.reading(result.out()).out("config", "check", "-")).contains("is valid");
  }

  @Test
  void aRefusalPrintsNoFile() {
    Result result = cli.reading("job \"report\" {}").run("import", "nomad", "-");
    assertThat(result.code()).isOne();
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).contains("nomad job run -output").hasLineCount(1);
  }

  @Test
  void anArrayScriptFromWindowsRunsAsItWasWhenSubmittedAndAfterItsDependency() throws IOException {
    String gate = cluster.submit("--", "sh", "-c", "until [ -e open ]; do sleep 0.05; done");
    Path script =
        Files.writeString(
            folder.resolve("sweep.sh"),
            """
            \uFEFF#!/bin/bash
            #SBATCH -J sweep -p short --mem=64 -t 5
            #SBATCH --array=2-6:4,9%2 -o logs/%x.%A.%a
            words=("$@")
            echo "$SLURM_ARRAY_TASK_ID ${words[1]} $SLURM_MEM_PER_NODE $MODE [$CANDOR_SECRET] $SLURM_SUBMIT_DIR"
            """
                .replace("\n", "\r\n"));
    String id =
        cli.with("MODE", "fast")
            .with("CANDOR_SECRET", "x")
            .out("submit", "--after", gate, "sweep.sh", "--", "-v", "two words")
            .strip();
    Files.delete(script);
    assertThat(cluster.job(id).queue()).isEqualTo("short");
    assertThat(cluster.job(id).waiting().reason()).isEqualTo(WaitReason.DEPENDENCY);

    Files.createFile(folder.resolve("open"));
    cli.out("wait", id);
    for (int index : List.of(2, 6, 9)) {
      assertThat(folder.resolve("logs/sweep." + id + "." + index))
          .hasContent(index + " two words 64 fast [] " + folder);
    }
    assertThat(cli.out("logs", id, "--task", "9")).contains("logs/sweep." + id + ".9");
  }

  @Test
  void runShowsTheOutputAndTheScriptsOwnEnd() throws IOException {
    Files.writeString(
        folder.resolve("die.sh"),
        "#!/bin/sh\n#SBATCH --exclusive\necho $SLURM_JOB_NAME $SLURM_CPUS_ON_NODE\n#SBATCH -c1\nkill -USR1 $$\n");
    Result result = cli.run("run", "--sbatch=--nice=3", "--sbatch", "-n1 -J other", "die.sh");
    assertThat(result.out()).isEqualTo("other 2\n");
    assertThat(result.err()).contains("die.sh:4: #SBATCH -c1: not carried over", "SIGUSR1");
  }

  @Test
  void aScriptIsRefusedInItsOwnName() throws IOException {
    Files.writeString(folder.resolve("lost.sh"), "#!/bin/sh\n#SBATCH -p shrot\n");
    assertThat(cli.run("submit", "lost.sh").err())
        .startsWith("lost.sh: ")
        .contains("did you mean \"short\"");
    assertThat(cli.run("submit", "--cpu", "2", "lost.sh").err()).contains("--sbatch=");
  }

  @Test
  void historyIsPlayedOnItsPeakOrOnTheNodesGiven() {
    Result peak = cli.run("simulate", fixture("sacct.txt"), "--json");
    assertThat(peak.out())
        .contains(
            "\"jobs\":3,\"skipped\":1,\"attempts\":3,\"mean_wait_seconds\":0.0",
            "\"failed\":1",
            "\"name\":\"long\"");
    assertThat(peak.err())
        .contains("mean 3m20s, longest 10m", "10 CPUs, 16.49 GiB of memory and 1 GPU");

    // Job 7 takes 4 cores on each of two nodes for a day, and 8_1 is ready 20 minutes later.
    assertThat(
            cli.reading("{}")
                .out(
                    "simulate",
                    fixture("sacct.txt"),
                    "--json",
                    "--config",
                    "-",
                    "--nodes",
                    "2:cpu=5,memory=9Gi,gpu=1"))
        .contains(
            "\"attempts\":3,",
            "\"max_wait_seconds\":85200.0",
            "\"name\":\"default\"",
            "no_matching_node");
  }
}
