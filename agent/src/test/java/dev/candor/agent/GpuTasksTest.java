package dev.candor.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.process.Account;
import dev.candor.model.attempt.Usage;
import dev.candor.model.protocol.AgentMessage.Running;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Two GPUs that a script makes up, behind the kernel's real fence. */
class GpuTasksTest extends AgentFixture {
  private static final String TOOL =
      """
      #!/bin/sh
      cd "${0%/*}"
      case $1 in
        --query-gpu=index*) printf '0, GPU-aa, H100\\n1, GPU-bb, H100\\n' ;;
        -q) printf '<gpu id="x"><uuid>GPU-%s</uuid><minor_number>%s</minor_number>' aa 201 bb 200 ;;
        *ecc*) echo 'GPU-aa, 0'; echo "GPU-bb, $(cat errors)" ;;
        *) echo >> samplers; while printf 'GPU-aa, 90, 9000\\nGPU-bb, %s\\n' "$(cat use)"; do sleep 0.05; done ;;
      esac
      """;

  /** With no driver, an allowed device is "no such device". */
  private static final String PROBE =
      """
      for minor in 200 201; do
        cat gpu$minor 2>&1 | grep -q 'not permitted' || open=$open$minor
      done
      echo "[$CUDA_VISIBLE_DEVICES] [$open]"
      """;

  private Process standalone;

  private void start() throws IOException {
    int before = server.hellos.size();
    String path = "PATH=" + folder + ":" + System.getenv("PATH");
    standalone = Standalone.start(server, data(), folder.resolve("log"), "env", path);
    server.awaitHellos(before + 1);
  }

  @AfterEach
  void stop() throws IOException, InterruptedException {
    if (standalone != null) {
      standalone.getOutputStream().close();
      standalone.waitFor();
    }
  }

  private void set(String file, String text) throws IOException {
    Path draft = Files.writeString(folder.resolve("draft"), text);
    Files.move(draft, folder.resolve(file), StandardCopyOption.ATOMIC_MOVE);
  }

  private void awaitUse(Predicate<Usage> wanted) {
    Eventually.holds(
        "the use",
        () ->
            server.running.stream()
                .map(Running::usage)
                .filter(usage -> usage.gpuSeconds() != null && usage.gpuIdleSeconds() != null)
                .anyMatch(wanted));
  }

  @Test
  void aTaskOpensOnlyItsOwnIsMeasuredAcrossAKillAndABrokenOneIsAFault() throws Exception {
    Needs.that(Account.current().isRoot(), "root");
    script("nvidia-smi", TOOL, "rwx------");
    set("errors", "0");
    set("use", "100, 512");
    start();
    Needs.that(hasCgroups(), "cgroups that it may write to, for devices too");
    server.run(
        Task.shell("mknod gpu200 c 195 200; mknod gpu201 c 195 201").from(folder).devices(0, 1));
    assertThat(server.awaitLine(server.run(Task.shell(PROBE).from(folder)).id()))
        .isEqualTo("[] []");

    Task task =
        Task.shell(PROBE + "until [ -e fail ]; do sleep 0.05; done; exit 1")
            .from(folder)
            .devices(1);
    assertThat(server.awaitLine(server.launch(task))).isEqualTo("[0] [200]");
    awaitUse(usage -> usage.gpuSeconds() > 0.3);
    set("use", "0, 100");
    awaitUse(usage -> usage.gpuSeconds() > 0.3 && usage.gpuIdleSeconds() > 0.2);
    assertThat(read(folder.resolve("samplers"))).hasSize(1);

    standalone.destroyForcibly().waitFor();
    start();
    set("errors", "3");
    set("fail", "");
    Usage usage = server.awaitEnd(task.id).outcome().usage();

    assertThat(usage.gpuSeconds()).isGreaterThan(0.3);
    assertThat(usage.peakGpuMemoryBytes()).isEqualTo(512L << 20);
    assertThat(server.faultsAtEnds.get(task.id))
        .isEqualTo("its GPU 1 (GPU-bb) has uncorrectable memory errors: 3");
  }
}
