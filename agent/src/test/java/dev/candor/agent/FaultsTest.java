package dev.candor.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.protocol.AgentMessage.Output;
import dev.candor.model.protocol.OutputStreamName;
import dev.candor.testkit.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A node that cannot work says so, and comes back by itself. */
class FaultsTest extends AgentFixture {
  @Test
  void aNodeThatFailsEveryLaunchLeavesServiceUntilItIsMended() throws IOException {
    connect();
    Path scratch = data().resolve("scratch");
    Files.delete(scratch);
    Files.createFile(scratch);

    assertThat(server.run(Task.of("true")).outcome().termination())
        .isEqualTo(Termination.LAUNCH_FAILED);
    Eventually.holds("the fault", () -> server.fault != null);
    assertThat(server.fault).contains("cannot start even a trial task", scratch.toString());
    Files.delete(scratch);
    Eventually.holds("the return", () -> server.fault == null);
    assertThat(server.ended).hasSize(1);
    assertThat(errors).singleElement().asString().contains("out of service");
    errors.clear();
  }

  @Test
  void soDoesOneWhoseKeeperCannotStartAndItsTasksKeepTheirRetries() throws IOException {
    Path obstacle = Files.createDirectories(data().resolve("keeper/records"));
    connect();

    assertThat(server.run(Task.of("true")).outcome().termination())
        .isEqualTo(Termination.NODE_LOST);
    assertThat(server.fault).contains("keeper process cannot start", "keeper/log");
    Files.delete(obstacle);
    Eventually.holds("the return", () -> server.fault == null);
    assertThat(server.run(Task.of("true")).outcome().termination())
        .isEqualTo(Termination.SUCCEEDED);
    assertThat(errors).hasSize(1);
    errors.clear();
  }

  @Test
  void aFullDiskLosesNoResultEvenAcrossARestart() throws Exception {
    Files.createDirectory(data());
    Needs.that(
        succeeds("mount", "-t", "tmpfs", "-o", "size=8m", "none", data().toString()),
        "the right to mount");
    try {
      connect();
      String script =
          "echo ready; until [ -e go ]; do sleep 0.05; done; seq 20000; seq 500 >&2; exit 3";
      List<Task> tasks = Stream.generate(() -> Task.shell(script).from(folder)).limit(5).toList();
      tasks.forEach(task -> server.awaitLine(server.launch(task)));
      assertThat(succeeds("cp", "/dev/zero", data().resolve("filler").toString())).isFalse();
      Eventually.holds("the fault", () -> server.fault != null);
      assertThat(server.fault).contains("is full");
      Files.createFile(folder.resolve("go"));
      tasks.forEach(task -> server.awaitEnd(task.id));
      server.goAway();
      agent.detach();
      server.ended.clear();
      server.status = 0;
      connect();

      for (Task task : tasks) {
        Outcome outcome = server.awaitEnd(task.id).outcome();
        assertThat(outcome.exitCode()).isEqualTo(3);
        assertThat(outcome.stderrTail()).endsWith("500\n");
      }
      AttemptId id = tasks.getFirst().id;
      int kept =
          Base64.getDecoder()
              .decode(server.read(id, OutputStreamName.STDOUT, 0, 200_000).base64())
              .length;
      Output rest = server.read(id, OutputStreamName.STDOUT, kept, 200_000);
      assertThat(kept + rest.dropped()).isEqualTo("ready\n".length() + 108_894);
      Files.delete(data().resolve("filler"));
      Eventually.holds("the return", () -> server.fault == null);
      assertThat(server.run(Task.of("true")).outcome().termination())
          .isEqualTo(Termination.SUCCEEDED);
      assertThat(errors).allMatch(error -> error.contains("out of service"));
      errors.clear();
    } finally {
      Files.deleteIfExists(data().resolve("filler"));
      agent.close();
      succeeds("umount", "--lazy", data().toString());
    }
  }

  private static boolean succeeds(String... command) throws Exception {
    return new ProcessBuilder(command).start().waitFor() == 0;
  }
}
