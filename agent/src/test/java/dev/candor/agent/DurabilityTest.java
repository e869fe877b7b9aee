package dev.candor.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.protocol.AgentMessage.Ended;
import dev.candor.model.protocol.AgentMessage.Running;
import dev.candor.model.protocol.ServerMessage.StopOrder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** No result is lost and no attempt runs twice, whoever goes away. */
class DurabilityTest extends AgentFixture {
  @Test
  void tasksRunOnAndKeepTheirTimeLimitsWhileTheServerIsAway() throws IOException {
    connect();
    AttemptId finishes =
        server.launch(Task.shell("echo $$; until [ -e go ]; do sleep 0.05; done").from(folder));
    AttemptId continues = server.launch(Task.of("sleep", "600"));
    String finisher = server.awaitLine(finishes);
    AttemptId overruns = server.launch(Task.of("sleep", "600").timeLimit(700));
    server.settle();
    server.goAway();
    Files.createFile(folder.resolve("go"));
    Eventually.holds("two ends", () -> !isAlive(finisher) && journal().contains("timed_out"));
    server.running.clear();
    server.status = 0;

    assertThat(server.awaitEnd(finishes).outcome().termination()).isEqualTo(Termination.SUCCEEDED);
    Outcome late = server.awaitEnd(overruns).outcome();
    assertThat(late)
        .isEqualTo(
            new Outcome(
                Termination.TIMED_OUT,
                null,
                15,
                "reached its time limit of 700ms",
                late.usage(),
                null));
    Eventually.holds(
        "the running one",
        () -> server.running.stream().anyMatch(report -> report.id().equals(continues)));
    assertThat(server.hellos.getLast().attempts())
        .containsExactlyInAnyOrder(finishes, continues, overruns);
    assertThat(warnings).singleElement().asString().contains("lost the server");
  }

  private String journal() {
    try {
      return Files.readString(data().resolve("journal"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void restart() {
    server.goAway();
    agent.close();
    server.ended.clear();
    server.status = 0;
    connect();
  }

  @Test
  void aResultOutlastsRestartsUntilItIsCommittedAndTheAttemptNeverRunsAgain() {
    connect();
    Task task = Task.shell("echo ran >> tally; exit 3").from(folder);
    server.launch(task);
    Outcome outcome = server.run(task).outcome();
    server.launch(task);

    restart();
    assertThat(server.run(task).outcome()).isEqualTo(outcome);
    server.commit(task.id);

    restart();
    assertThat(server.hellos.getLast().attempts()).isEmpty();
    assertThat(server.run(task).outcome().termination()).isEqualTo(Termination.NODE_LOST);
    assertThat(folder.resolve("tally")).hasContent("ran");
  }

  @Test
  void splitsALongBacklogIntoMessagesThatFit() {
    connect();
    List<StopOrder> stops =
        Stream.generate(
                () ->
                    new StopOrder(Task.of("true").id, Termination.CANCELLED, "\u0001".repeat(300)))
            .limit(1_000)
            .toList();
    server.order(List.of(), stops, List.of());
    Eventually.holds("every end", () -> server.ended.size() >= stops.size());

    assertThat(server.ended)
        .extracting(Ended::id)
        .containsExactlyElementsOf(stops.stream().map(StopOrder::id).toList());
    assertThat(server.hellos).hasSize(1);
  }

  @Test
  void closingStopsEveryTaskAndSaysSo() {
    connect();
    server.commitsAtOnce = true;
    AttemptId polite = server.launch(Task.shell("echo $$; exec sleep 600"));
    AttemptId stubborn = server.launch(Task.shell("trap '' TERM; sleep 600 & echo $!; wait"));
    List<String> pids = List.of(server.awaitLine(polite), server.awaitLine(stubborn));
    agent.close();
    agent.awaitEnd();

    assertThat(pids).noneMatch(AgentFixture::isAlive);
    Eventually.holds("the goodbye", () -> server.closeCodes.contains(1000));
    assertThat(server.ended).as("results that would bring new launches").isEmpty();
    connect();
    assertThat(List.of(server.awaitEnd(polite).outcome(), server.awaitEnd(stubborn).outcome()))
        .extracting(Outcome::termination, Outcome::signal, Outcome::message)
        .containsExactly(
            tuple(Termination.NODE_LOST, 15, "the agent was shut down"),
            tuple(Termination.NODE_LOST, 9, "the agent was shut down"));
    assertThat(warnings).isEmpty();
    agent.close();
    Eventually.holds(
        "its threads to end",
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().startsWith("agent")));
  }

  @Test
  void afterAKillTheNextAgentEndsWhatIsLeft() throws Exception {
    Process first = startInOwnProcess();
    List<String> pids = new ArrayList<>();
    AttemptId unmarked;
    AttemptId leaderless;
    try {
      server.awaitHellos(1);
      AttemptId words = server.run(Task.of("env").env("WORD", "é日")).id();
      assertThat(server.stdout(words))
          .contains("WORD=é日", "LC_ALL=C")
          .doesNotContain(FakeServer.TOKEN);
      server.commit(words);
      unmarked = server.launch(Task.shell("echo $$; exec env -i sleep 600"));
      leaderless =
          server.launch(
              Task.shell("sleep 600 & echo $$ $!; until [ -e go ]; do sleep 0.05; done")
                  .from(folder));
      pids.add(server.awaitLine(unmarked));
      pids.addAll(List.of(server.awaitLine(leaderless).split(" ", -1)));
      Eventually.holds(
          "both starts",
          () ->
              server.running.stream()
                  .map(Running::id)
                  .toList()
                  .containsAll(List.of(unmarked, leaderless)));
      assertThatThrownBy(() -> Agent.start(options())).hasMessageContaining("another agent");
    } finally {
      first.destroyForcibly().waitFor();
      Files.createFile(folder.resolve("go"));
    }
    Eventually.holds("a leader to exit", () -> !isAlive(pids.get(1)));
    assertThat(pids).filteredOn(AgentFixture::isAlive).hasSize(2);
    connect();

    assertThat(pids).noneMatch(AgentFixture::isAlive);
    for (AttemptId id : List.of(unmarked, leaderless)) {
      assertThat(server.awaitEnd(id).outcome())
          .isEqualTo(
              Outcome.of(
                  Termination.NODE_LOST,
                  "the agent died while the task ran; its next start killed whatever was left"));
    }
  }

  @Test
  void sparesAStrangerWhoHasARecordedNumber() throws Exception {
    Process stranger = new ProcessBuilder("setsid", "sleep", "600").start();
    try {
      String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
      long ticks =
          Long.parseLong(
              Files.readString(Path.of("/proc/" + stranger.pid() + "/stat")).split(" ", -1)[21]);
      String line =
          "{\"state\":\"started\",\"id\":\"%s\",\"leader\":{\"boot\":\"%s\",\"pid\":%d,\"start_ticks\":%d},\"workdir\":\"/\"}\n";
      Files.writeString(
          Files.createDirectory(data()).resolve("journal"),
          line.formatted("1.0.1-1", boot, stranger.pid(), ticks - 1)
              + line.formatted("1.1.1-1", "an earlier boot", stranger.pid(), ticks)
              + "{\"state\":\"accepted\",\"id\":\"1.2.1-1\"}\n{\"state\":\"ended\",\"id\":\"1.2\0\0");
      connect();

      assertThat(
              Stream.of("1.0.1-1", "1.1.1-1", "1.2.1-1")
                  .map(id -> server.awaitEnd(AttemptId.parse(id)).outcome().message()))
          .containsExactly(
              "the agent died while the task ran; its next start killed whatever was left",
              "the machine restarted before the task's end was recorded",
              "the agent died while it was starting the task");
      assertThat(isAlive(Long.toString(stranger.pid()))).isTrue();
    } finally {
      stranger.destroyForcibly().waitFor();
    }
  }

  @Test
  void deletesOldFilesButNoneThatAreUncommittedOrBehindALink() throws IOException {
    connect();
    Path precious = script("precious/file", "keep", "rw-------");
    Ended old =
        server.run(
            Task.shell("mkdir -p a/b; ln -s \"$TARGET\" a/link")
                .env("TARGET", precious.getParent().toString()));
    Ended uncommitted = server.run(Task.of("true"));
    Ended justCommitted = server.run(Task.of("true"));
    server.commit(old.id());
    for (Ended end : List.of(old, uncommitted, justCommitted)) {
      Files.setLastModifiedTime(
          stdoutFile(end), FileTime.from(Instant.now().minus(Duration.ofDays(8))));
    }
    server.commit(justCommitted.id());
    restart();
    Eventually.holds("the pruning", () -> Files.notExists(stdoutFile(old)));

    assertThat(Path.of(old.workdir())).doesNotExist();
    assertThat(List.of(precious, stdoutFile(uncommitted), stdoutFile(justCommitted)))
        .allMatch(Files::exists);
  }

  private Path stdoutFile(Ended end) {
    return data().resolve("output").resolve(end.id() + ".stdout");
  }

  /** In an ASCII locale, and with tokens in its environment. */
  private Process startInOwnProcess() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                Standalone.class.getName(),
                server.address().toString(),
                data().toString())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("agent.log").toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "LC_ALL",
                "C",
                "CANDOR_TOKEN",
                FakeServer.TOKEN,
                "CANDOR_ADMIN_TOKEN",
                FakeServer.TOKEN));
    return builder.start();
  }

  /** An agent that can be killed. */
  static final class Standalone {
    private Standalone() {}

    public static void main(String[] arguments) {
      Agent.start(
              options(
                  List.of(URI.create(arguments[0])),
                  System.getenv("CANDOR_TOKEN"),
                  Path.of(arguments[1]),
                  false))
          .awaitEnd();
    }
  }
}
