package dev.candor.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.protocol.AgentMessage.Output;
import dev.candor.model.protocol.OutputStreamName;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a task finds when it starts, and what becomes of what it writes. */
class SurroundingsTest extends AgentFixture {
  @BeforeEach
  void start() {
    connect();
  }

  private String stdoutOf(Task task) {
    return server.stdout(server.run(task).id());
  }

  @Test
  void inheritsNoDescriptorSignalOrSession() {
    assertThat(stdoutOf(Task.of("ls", "/proc/self/fd"))).isEqualTo("0\n1\n2\n3\n");
    assertThat(stdoutOf(Task.of("readlink", "/proc/self/fd/0"))).isEqualTo("/dev/null\n");
    assertThat(stdoutOf(Task.of("grep", "-E", "Sig(Blk|Ign)", "/proc/self/status")))
        .isEqualTo("SigBlk:\t0000000000000000\nSigIgn:\t0000000000000000\n");
    String[] stat = stdoutOf(Task.of("cat", "/proc/self/stat")).split(" ", -1);
    assertThat(List.of(stat[4], stat[5])).as("group and session").containsOnly(stat[0]);
  }

  @Test
  void argumentsStayWhole() {
    assertThat(stdoutOf(Task.of("printf", "[%s]", "é 日本 🙂", "", "$HOME; *")))
        .isEqualTo("[é 日本 🙂][][$HOME; *]");
  }

  @Test
  void seesItsVariables() {
    assertThat(stdoutOf(Task.of("env").env("my.mode", "é=1").devices(0, 2).from(folder)).lines())
        .contains("my.mode=é=1", "CANDOR_NODE=n1", "CUDA_VISIBLE_DEVICES=0,2", "PWD=" + folder);
  }

  @Test
  void aProgramWithAnEqualsSignIsNotTakenForAVariable() throws IOException {
    Path program = script("rate=0.1/train", "#!/bin/sh\necho trained", "rwx------");

    assertThat(stdoutOf(Task.of(program.toString()).env("my.mode", "fast"))).isEqualTo("trained\n");
  }

  @Test
  void aMessageThatIsCutWithinACharacterIsStillReported() {
    Task task = Task.of("pwd").workdir("x" + "🙂".repeat(100));

    assertThat(server.run(task).outcome().message()).contains("is relative");
    assertThat(warnings).isEmpty();
  }

  @Test
  void seesNoGpuThatItDidNotAskFor() {
    assertThat(stdoutOf(Task.of("env").env("CUDA_VISIBLE_DEVICES", "0")).lines())
        .contains("CUDA_VISIBLE_DEVICES=")
        .noneMatch(line -> line.contains("WRAPPED"));
  }

  @Test
  void findsTheProgramInItsOwnPath() throws IOException {
    Files.createDirectories(folder.resolve("first/tool"));
    script("second/tool", "#!/bin/sh\necho second", "rw-------");
    script("third/tool", "#!/bin/sh\necho third", "rwx------");

    assertThat(stdoutOf(Task.of("tool").from(folder).env("PATH", "/no/such:first:second:third")))
        .isEqualTo("third\n");
  }

  @Test
  void runsInTheWorkdirOrElseTheSubmittersFolder() throws IOException {
    Path inner = Files.createDirectory(folder.resolve("inner"));

    for (Task task :
        List.of(
            Task.of("pwd").from(inner),
            Task.of("pwd").from(folder).workdir("./inner"),
            Task.of("pwd").from("/no/such").workdir(inner))) {
      assertThat(server.run(task).workdir()).isEqualTo(inner.toString());
      assertThat(Path.of(server.awaitLine(task.id)).toRealPath()).isEqualTo(inner.toRealPath());
    }
    assertThat(server.run(Task.of("pwd").workdir("inner")).outcome().message())
        .contains("is relative");
  }

  @Test
  void keepsAScratchFolderOnlyIfSomethingIsLeftInIt() throws IOException {
    Task saving = Task.shell("touch $CANDOR_CHECKPOINT");
    Task savingElsewhere = Task.shell("touch $CANDOR_CHECKPOINT").from(folder);
    assertThat(server.run(saving).checkpointAgeMillis()).isNotNull();
    assertThat(server.run(savingElsewhere).checkpointAgeMillis()).isNotNull();
    Path used = Path.of(server.run(Task.of("touch", "result")).workdir());
    server.settle();

    assertThat(used.resolve("result")).exists();
    try (Stream<Path> kept = Files.list(data().resolve("scratch").toRealPath())) {
      assertThat(kept).containsExactly(used);
    }
  }

  @Test
  void reportsACheckpointButNeverFromBeforeTheStart() {
    Instant before = Instant.now();
    AttemptId id =
        server.launch(Task.shell("touch -d 2001-01-01 old; mv old $CANDOR_CHECKPOINT; sleep 600"));
    Eventually.holds(
        "a checkpoint",
        () -> server.running.stream().anyMatch(report -> report.checkpointAgeMillis() != null));
    int beats = server.heartbeats.get();
    Eventually.holds("more heartbeats", () -> server.heartbeats.get() > beats + 2);

    assertThat(server.running)
        .filteredOn(report -> report.checkpointAgeMillis() != null)
        .allSatisfy(
            report -> {
              assertThat(report.id()).isEqualTo(id);
              assertThat(report.checkpointAgeMillis())
                  .isBetween(0L, Duration.between(before, Instant.now()).toMillis());
            });
  }

  @Test
  void servesEachStreamOfARunningTask() {
    AttemptId id = server.launch(Task.shell("echo trouble >&2; echo hello; sleep 600"));

    assertThat(server.awaitLine(id)).isEqualTo("hello");
    assertThat(server.text(id, OutputStreamName.STDERR)).isEqualTo("trouble\n");
    assertThat(Base64.getDecoder().decode(server.read(id, OutputStreamName.STDOUT, 1, 3).base64()))
        .asString()
        .isEqualTo("ell");
    assertThat(server.read(id, OutputStreamName.STDOUT, Long.MAX_VALUE, 3))
        .isEqualTo(new Output(7, "", null));
    assertThat(server.read(id, OutputStreamName.STDOUT, -1, 3).error()).contains("negative");
    assertThat(server.read(Task.of("not launched").id, OutputStreamName.STDOUT, 0, 3).unknown())
        .isTrue();
  }

  @Test
  void servesLargeOutputInPartsAfterTheCommit() throws IOException {
    byte[] written = new byte[1_500_000];
    new Random(1).nextBytes(written);
    Files.write(folder.resolve("noise"), written);
    AttemptId id = server.run(Task.of("cat", "noise").from(folder)).id();
    server.commit(id);

    var read = new ByteArrayOutputStream();
    String part;
    do {
      part = server.read(id, OutputStreamName.STDOUT, read.size(), Integer.MAX_VALUE).base64();
      read.write(Base64.getDecoder().decode(part));
    } while (!part.isEmpty());
    assertThat(read.toByteArray()).isEqualTo(written);
  }

  @Test
  void manyTasksLeaveNothingOpenAndDisturbNoOtherChild() throws Exception {
    server.commitsAtOnce = true;
    server.run(Task.of("true"));
    int descriptors = Path.of("/proc/self/fd").toFile().list().length;
    Path keepers = Path.of("/proc/" + keeper().pid() + "/fd");
    int keepersDescriptors = keepers.toFile().list().length;
    for (int sent = 100; sent <= 2_500; sent += 100) {
      server.order(
          Stream.generate(() -> Task.of("true").launch()).limit(100).toList(),
          List.of(),
          List.of());
      int expected = sent - 50;
      Eventually.holds("most of a batch", () -> server.ended.size() > expected);
    }
    for (int i = 0; i < 20; i++) {
      assertThat(new ProcessBuilder("sh", "-c", "exit 5").start().waitFor()).isEqualTo(5);
    }
    Eventually.holds("every end", () -> server.ended.size() == 2_501);

    assertThat(server.ended)
        .extracting(end -> end.outcome().termination())
        .containsOnly(Termination.SUCCEEDED);
    assertThat(Path.of("/proc/self/fd").toFile().list().length).isLessThan(descriptors + 100);
    assertThat(keepers.toFile().list().length).isLessThan(keepersDescriptors + 10);
    Path records = data().resolve("keeper/records");
    Eventually.holds("the records' compaction", () -> read(records).lines().count() < 10_000);
    assertThat(data().resolve("output")).isEmptyDirectory();
    assertThat(data().resolve("scratch")).isEmptyDirectory();
    assertThat(warnings).isEmpty();
  }
}
