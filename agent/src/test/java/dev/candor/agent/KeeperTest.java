package dev.candor.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.agent.disk.Entry;
import dev.candor.agent.disk.Journal;
import dev.candor.agent.process.ProcessTable;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.protocol.AgentMessage.Ended;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tasks outlive their agent, and never their keeper. */
class KeeperTest extends AgentFixture {
  private static final String UNTIL_GO = "echo $$; until [ -e go ]; do sleep 0.05; done; ";
  private static final String ESCAPES =
      "setsid sh -c 'trap \"\" TERM; echo $$; exec sleep 600' & wait";

  /** Too deep for the path of a Unix socket. */
  @Override
  Path data() {
    return folder.resolve("deep".repeat(30)).resolve("it's data");
  }

  @Test
  void whatEndsAfterAKillOfTheAgentIsReportedTruly() throws Exception {
    Process first = Standalone.start(server, data(), folder.resolve("log"));
    Task exits = Task.shell(UNTIL_GO + "echo oh >&2; exit 137").from(folder);
    Task signaled = Task.shell(UNTIL_GO + "kill -9 $$").from(folder);
    Task stays = Task.shell("echo $$; exec sleep 600");
    List<String> pids;
    try {
      server.awaitHellos(1);
      assertThat(server.stdout(server.run(Task.of("env").env("WORD", "é日")).id()))
          .contains("WORD=é日", "LC_ALL=C")
          .doesNotContain(FakeServer.TOKEN);
      assertThat(Path.of("/proc/" + keeper().pid() + "/environ"))
          .content()
          .doesNotContain(FakeServer.TOKEN);
      pids =
          Stream.of(exits, signaled, stays)
              .map(task -> server.awaitLine(server.launch(task)))
              .toList();
      assertThatThrownBy(() -> Agent.start(options())).hasMessageContaining("another agent");
    } finally {
      first.destroyForcibly().waitFor();
    }
    Files.createFile(folder.resolve("go"));
    Eventually.holds(
        "two ends",
        () -> pids.subList(0, 2).stream().noneMatch(pid -> Files.exists(Path.of("/proc", pid))));
    Eventually.holds("their records", () -> records().split("ENDED", -1).length == 4);
    long recorded = System.currentTimeMillis();
    Thread.sleep(200);
    long away = System.currentTimeMillis() - recorded;
    connect();

    Ended end = server.awaitEnd(exits.id);
    assertThat(List.of(end.outcome(), server.awaitEnd(signaled.id).outcome()))
        .extracting(Outcome::termination, Outcome::exitCode, Outcome::signal, Outcome::stderrTail)
        .containsExactly(
            tuple(Termination.FAILED, 137, null, "oh\n"),
            tuple(Termination.SIGNALED, null, 9, null));
    assertThat(end.ageMillis()).isGreaterThanOrEqualTo(away);
    assertThat(isAlive(pids.getLast())).isTrue();
    ProcessHandle inherited = keeper();
    server.stop(stays.id, Termination.CANCELLED, "enough");
    assertThat(server.awaitEnd(stays.id).outcome().signal()).isEqualTo(15);
    Eventually.holds("the old keeper to make way", () -> !isAlive(Long.toString(inherited.pid())));
    assertThat(server.run(Task.of("true")).outcome().termination())
        .isEqualTo(Termination.SUCCEEDED);
    assertThat(warnings).isEmpty();
  }

  private String records() {
    return read(data().resolve("keeper/records"));
  }

  @Test
  void limitsAndStopsHoldWithNoAgentAndThenTheKeeperEnds() {
    connect();
    AttemptId stubborn =
        server.launch(
            Task.shell("trap 'echo asked' TERM; echo; while :; do sleep 0.05; done").grace(3_000));
    server.awaitLine(stubborn);
    AttemptId overruns = server.launch(Task.of("sleep", "600").timeLimit(3_000));
    server.stop(stubborn, Termination.PREEMPTED, "make room");
    server.settle();
    ProcessHandle keeper = keeper();
    agent.detach();
    Eventually.holds("the idle keeper's end", () -> !keeper.isAlive());
    connect();

    assertThat(Stream.of(stubborn, overruns).map(id -> server.awaitEnd(id).outcome()))
        .extracting(Outcome::termination, Outcome::signal, Outcome::message)
        .containsExactly(
            tuple(Termination.PREEMPTED, 9, "make room"),
            tuple(Termination.TIMED_OUT, 15, "reached its time limit of 3s"));
    assertThat(warnings).isEmpty();
  }

  @Test
  void detachingSaysGoodbyeOnlyWithoutTasksAndAWrongTokenCostsNone() {
    connect();
    server.commitsAtOnce = true;
    AttemptId id = server.launch(Task.shell("echo $$; exec sleep 600"));
    String pid = server.awaitLine(id);
    agent.detach();
    Eventually.holds("the connection's end", () -> !server.closeCodes.isEmpty());
    Agent mistyped = Agent.start(options(List.of(server.address()), "wrong", data(), false));
    assertThatThrownBy(mistyped::awaitEnd).hasMessageContaining("token");
    connect();

    assertThat(server.closeCodes).doesNotContain(1000);
    assertThat(isAlive(pid)).isTrue();
    server.stop(id, Termination.CANCELLED, "enough");
    server.awaitEnd(id);
    agent.detach();
    Eventually.holds("the goodbye", () -> server.closeCodes.contains(1000));
  }

  @Test
  void aKilledKeeperTakesItsTasksAlongAndIsReplaced() {
    connect();
    AttemptId id = server.launch(Task.shell(ESCAPES));
    String escaped = server.awaitLine(id);
    keeper().destroyForcibly();

    Outcome outcome = server.awaitEnd(id).outcome();
    assertThat(isAlive(escaped)).isFalse();
    assertThat(outcome.termination()).isEqualTo(Termination.NODE_LOST);
    assertThat(outcome.message()).contains("keeper process died");
    assertThat(server.run(Task.of("true")).outcome().termination())
        .isEqualTo(Termination.SUCCEEDED);
    assertThat(warnings).singleElement().asString().contains("keeper process died");
  }

  @Test
  void nothingRunsOnWhenTheKeeperDiesWithNoAgent() {
    connect();
    Task task = Task.shell(hasCgroups() ? ESCAPES : "sleep 600 & echo $!; wait");
    String child = server.awaitLine(server.launch(task));
    agent.detach();
    keeper().destroyForcibly();

    Eventually.holds("the child's death", () -> !isAlive(child));
    connect();
    assertThat(server.awaitEnd(task.id).outcome().message()).contains("keeper process died");
  }

  @Test
  void aTaskIsGuardedFromItsFirstInstruction() {
    connect();
    Path pid = folder.resolve("pid");
    // With its parent stopped, the task is as early as a task can be.
    server.launch(Task.shell("kill -STOP $PPID; echo $$ >" + pid + "; exec sleep 600"));
    Eventually.holds("the task", () -> pid.toFile().length() > 0);
    agent.detach();
    keeper().destroyForcibly();

    Eventually.holds("the task's death", () -> !isAlive(read(pid).strip()));
    connect();
  }

  @Test
  void anOlderBootLosesItsAttemptsSparesStrangersAndWhatNeverBeganIsLaunchedAgain()
      throws Exception {
    Process stranger = new ProcessBuilder("setsid", "sleep", "600").start();
    try {
      String boot = ProcessTable.boot();
      long ticks =
          Long.parseLong(read(Path.of("/proc/" + stranger.pid() + "/stat")).split(" ", -1)[21]);
      Task reused = Task.of("true");
      Task rebooted = Task.of("true");
      Task unrecorded = Task.of("true");
      Task neverBegan = Task.of("true");
      String running = "RUNNING id=%s boot=%s mark=A=b pid=%d ticks=%d novelty=1 .\n";
      Files.writeString(
          Files.createDirectories(data().resolve("keeper")).resolve("records"),
          running.formatted(reused.id, boot, stranger.pid(), ticks - 1)
              + running.formatted(rebooted.id, "earlier", stranger.pid(), ticks)
              + "NOVELTY id=1 .\nENDED id="
              + rebooted.id
              + " cod\0\0");
      try (Journal journal = new Journal(data())) {
        for (Task task : List.of(reused, rebooted, unrecorded, neverBegan)) {
          String its = List.of(reused, neverBegan).contains(task) ? boot : "earlier";
          journal.write(new Entry.Accepted(task.id, its, 0, 0, List.of(), false));
        }
      }
      connect();

      assertThat(
              Stream.of(reused, rebooted, unrecorded)
                  .map(task -> server.awaitEnd(task.id).outcome().message()))
          .containsExactly(
              "the node's keeper process died, so whatever was left of the task was killed",
              "the machine restarted before the task's end was recorded",
              "the machine restarted before the task's end was recorded");
      assertThat(isAlive(Long.toString(stranger.pid()))).isTrue();
      assertThat(server.hellos.getLast().attempts()).doesNotContain(neverBegan.id);
      assertThat(server.run(neverBegan).outcome().termination()).isEqualTo(Termination.SUCCEEDED);
    } finally {
      stranger.destroyForcibly().waitFor();
    }
  }

  @Test
  void onDisconnectStopKillsOnlyThatTaskEvenWithNoAgent() {
    connect();
    AttemptId stops =
        server.launch(Task.shell("trap '' TERM; echo $$; sleep 600").stoppingOnDisconnect());
    AttemptId keeps = server.launch(Task.shell("echo $$; sleep 600"));
    List<String> pids = List.of(server.awaitLine(stops), server.awaitLine(keeps));
    server.goAway();
    server.status = 0;
    server.awaitHellos(2);
    assertThat(pids).as("after a short gap").allMatch(AgentFixture::isAlive);

    server.nodeTimeoutMillis = 1_500;
    server.order(List.of(), List.of(), List.of());
    server.settle();
    agent.detach();
    Eventually.holds("the kill", () -> !isAlive(pids.getFirst()));
    connect();

    Outcome outcome = server.awaitEnd(stops).outcome();
    assertThat(outcome.termination()).isEqualTo(Termination.NODE_LOST);
    assertThat(outcome.message()).contains("on_disconnect: stop");
    assertThat(isAlive(pids.getLast())).isTrue();
  }

  @Test
  void ordersThatAnswerNoNewReportDoNotKeepSuchATaskAlive() {
    connect();
    AttemptId id = server.launch(Task.shell("echo; sleep 600").stoppingOnDisconnect());
    server.awaitLine(id);
    server.silent = true;
    server.nodeTimeoutMillis = 1_000;
    Eventually.holds(
        "its end",
        () -> {
          server.order(List.of(), List.of(), List.of());
          return !server.ended.isEmpty();
        });

    assertThat(server.awaitEnd(id).outcome().termination()).isEqualTo(Termination.NODE_LOST);
  }
}
