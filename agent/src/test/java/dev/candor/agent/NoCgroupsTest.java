package dev.candor.agent;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.process.Account;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** As for an ordinary user on a laptop. Root gets there by hiding the cgroups from the agent. */
class NoCgroupsTest extends AgentFixture {
  private Process standalone;

  @BeforeEach
  void start() throws IOException {
    String[] prefix =
        Account.current().isRoot()
            ? new String[] {
              "unshare",
              "--mount",
              "sh",
              "-c",
              "mount -t tmpfs none /sys/fs/cgroup && exec \"$@\"",
              "sh"
            }
            : new String[0];
    standalone = Standalone.start(server, data(), folder.resolve("log"), prefix);
    Eventually.holds("the agent", () -> !server.hellos.isEmpty() || !standalone.isAlive());
    Needs.that(standalone.isAlive() && !hasCgroups(), "to be rid of cgroups");
  }

  @AfterEach
  void stop() throws Exception {
    standalone.getOutputStream().close();
    standalone.waitFor();
  }

  @Test
  void runsTasksSaysWhatIsMissingAndFindsTheirOrphans() {
    String stubborn = "sh -c 'trap \"\" TERM; echo $$; exec sleep 600'";
    Task bystander = Task.shell("(setsid " + stubborn + " &); sleep 600").grace(0);
    String spared = server.awaitLine(server.launch(bystander));
    for (String escape : List.of("(setsid %s &); sleep 600", "env -i /usr/bin/setsid %s & wait")) {
      AttemptId id = server.launch(Task.shell(escape.formatted(stubborn)).grace(200));
      String escaped = server.awaitLine(id);
      server.stop(id, Termination.CANCELLED, "stop");
      Usage usage = server.awaitEnd(id).outcome().usage();

      Eventually.holds("the end of what escaped", () -> !isAlive(escaped));
      assertThat(usage).isEqualTo(new Usage(requireNonNull(usage.cpuSeconds()), null, null, null));
    }
    assertThat(isAlive(spared)).isTrue();

    Task traceless = Task.shell("(env -i /usr/bin/setsid " + stubborn + " &); sleep 600").grace(0);
    String last = server.awaitLine(server.launch(traceless));
    for (Task task : List.of(traceless, bystander)) {
      server.stop(task.id, Termination.CANCELLED, "stop");
      server.awaitEnd(task.id);
    }
    assertThat(List.of(spared, last)).noneMatch(AgentFixture::isAlive);
    assertThat(server.hellos.getFirst().node().abilities().notEnforced()).contains("memory");
    assertThat(read(folder.resolve("log"))).doesNotContain("WARN", "ERROR");
  }

  @Test
  void theKeepersDeathTakesAChildThatLeftItsSessionAndItsVariables() {
    AttemptId id =
        server.launch(
            Task.shell("env -i /usr/bin/setsid /bin/sh -c 'echo $$; exec /bin/sleep 600' & wait"));
    String escaped = server.awaitLine(id);

    ProcessHandle.of(Long.parseLong(read(data().resolve("keeper/pid")).strip()))
        .orElseThrow()
        .destroyForcibly();

    assertThat(server.awaitEnd(id).outcome().termination()).isEqualTo(Termination.NODE_LOST);
    Eventually.holds("the child's death", () -> !isAlive(escaped));
  }

  @Test
  void aCopiedVariableDoesNotCondemnAStrangersSession() throws Exception {
    AttemptId id = server.launch(Task.shell("echo $CANDOR_CHECKPOINT; sleep 600"));
    Process stranger =
        new ProcessBuilder(
                "setsid",
                "sh",
                "-c",
                "CANDOR_CHECKPOINT=$0 sleep 60 & echo $!; read line",
                server.awaitLine(id))
            .start();
    try {
      String marked = stranger.inputReader().readLine();

      ProcessHandle.of(Long.parseLong(read(data().resolve("keeper/pid")).strip()))
          .orElseThrow()
          .destroyForcibly();
      server.awaitEnd(id);

      assertThat(isAlive(marked)).isFalse();
      assertThat(stranger.isAlive()).isTrue();
    } finally {
      stranger.destroyForcibly().waitFor();
    }
  }
}
