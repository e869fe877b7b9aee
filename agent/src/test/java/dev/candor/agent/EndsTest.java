package dev.candor.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.protocol.AgentMessage.Ended;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every attempt ends with one true cause. */
class EndsTest extends AgentFixture {
  @BeforeEach
  void start() {
    connect();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "exit 0 | SUCCEEDED | 0 | | exited with code 0",
        "exit 137 | FAILED | 137 | | exited with code 137",
        "exit 127 | FAILED | 127 | | exited with code 127",
        "kill -KILL $$ | SIGNALED | | 9 | killed by SIGKILL, which Candor did not send",
        "kill -TERM $$ | SIGNALED | | 15 | killed by SIGTERM, which Candor did not send",
        "kill -40 $$ | SIGNALED | | 40 | killed by signal 40, which Candor did not send"
      })
  void tellsExitCodesFromSignals(
      String script, Termination termination, Integer code, Integer signal, String message) {
    Outcome outcome = server.run(Task.shell(script)).outcome();

    assertThat(outcome)
        .isEqualTo(new Outcome(termination, code, signal, message, outcome.usage(), null));
    assertThat(warnings).isEmpty();
  }

  @Test
  void measuresProcessorTime() {
    Usage usage =
        server.run(Task.shell("ulimit -c 0; ulimit -t 1; while :; do :; done")).outcome().usage();

    assertThat(usage.cpuSeconds()).isBetween(0.5, 3.0);
  }

  @Test
  void namesWhyALaunchFailed() throws IOException {
    script("plain", "#!/bin/sh\n", "rw-------");
    script("orphan", "#!/no/such/shell\n", "rwx------");
    Map<Task, String> causes = new LinkedHashMap<>();
    causes.put(Task.of("no-such"), "cannot run \"no-such\": no such program in the task's PATH");
    causes.put(Task.of("no-such").env("a.b", "c"), "no such program in the task's PATH");
    causes.put(Task.of("./no-such"), "cannot run \"./no-such\": no such program");
    causes.put(Task.of("./plain"), "cannot run \"./plain\": it is not a program that");
    causes.put(Task.of("plain").env("PATH", "/bin:."), "cannot run \"plain\": ");
    causes.put(Task.of("./orphan"), "its interpreter is missing");
    causes.put(
        Task.of("true").workdir("/no/such"),
        "cannot enter the folder \"/no/such\": no such folder on this node");
    causes.put(Task.of("true").workdir("plain"), "/plain\": no such folder");
    causes.put(
        Task.of("true", "x".repeat(3_000_000)), "cannot run \"true\": argument list too long");
    causes.put(Task.of("true", "a\0b"), "cannot hold a NUL character");
    causes.put(Task.of("true").by("no-such-user"), "--any-user");

    causes.forEach(
        (task, cause) -> {
          Outcome outcome = server.run(task.from(folder)).outcome();
          assertThat(outcome.message()).contains(cause);
          assertThat(outcome)
              .extracting(Outcome::termination, Outcome::exitCode, Outcome::usage)
              .containsExactly(Termination.LAUNCH_FAILED, null, Usage.UNMEASURED);
        });
    Eventually.holds(
        "no scratch folder", () -> data().resolve("scratch").toFile().list().length == 0);
    assertThat(server.fault).isNull();
    assertThat(warnings).isEmpty();
  }

  @Test
  void aPreemptedTaskThatExitsWellIsStillPreemptedAndItsLastCheckpointCounts() {
    AttemptId id =
        server.launch(
            Task.shell(
                "trap 'touch $CANDOR_CHECKPOINT; exit 0' TERM; echo; while :; do sleep 0.05; done"));
    server.awaitLine(id);
    server.stop(id, Termination.PREEMPTED, "job 9 took its place");

    Ended end = server.awaitEnd(id);
    assertThat(end.outcome())
        .isEqualTo(
            new Outcome(
                Termination.PREEMPTED,
                0,
                null,
                "job 9 took its place",
                end.outcome().usage(),
                null));
    assertThat(end.checkpointAgeMillis()).isGreaterThanOrEqualTo(end.ageMillis());
  }

  @Test
  void aTaskThatHadExitedKeepsItsResult() {
    AttemptId id = server.run(Task.shell("exit 3")).id();
    server.stop(id, Termination.CANCELLED, "too late");
    server.settle();

    assertThat(server.ended)
        .singleElement()
        .extracting(end -> end.outcome().termination())
        .isEqualTo(Termination.FAILED);
  }

  @Test
  void killsAfterTheGrace() {
    AttemptId id = server.launch(Task.shell("trap '' TERM; echo; sleep 600").grace(200));
    server.awaitLine(id);
    server.stop(id, Termination.CANCELLED, "ann cancelled it");

    Outcome outcome = server.awaitEnd(id).outcome();
    assertThat(outcome.termination()).isEqualTo(Termination.CANCELLED);
    assertThat(outcome.signal()).isEqualTo(9);
  }

  @Test
  void aLostNodeCutsTheGraceShortButTheFirstCauseStands() {
    AttemptId id =
        server.launch(Task.shell("trap 'echo asked' TERM; echo; while :; do sleep 0.05; done"));
    server.awaitLine(id);
    server.stop(id, Termination.CANCELLED, "first");
    Eventually.holds("SIGTERM", () -> server.stdout(id).contains("asked"));
    server.stop(id, Termination.CANCELLED, "first");
    server.stop(id, Termination.NODE_LOST, "second");

    Outcome outcome = server.awaitEnd(id).outcome();
    assertThat(outcome)
        .isEqualTo(new Outcome(Termination.CANCELLED, null, 9, "first", outcome.usage(), null));
    assertThat(server.stdout(id)).containsOnlyOnce("asked");
  }

  @Test
  void wakesASuspendedTaskToTakeItsSignal() {
    AttemptId id =
        server.launch(
            Task.shell("trap 'exit 4' TERM; (kill -STOP $$; echo) & while :; do sleep 0.05; done"));
    server.awaitLine(id);
    server.stop(id, Termination.CANCELLED, "stop");

    assertThat(server.awaitEnd(id).outcome().exitCode()).isEqualTo(4);
  }

  @Test
  void whatATaskLeavesBehindIsDeadBeforeItsEndIsReported() {
    Ended end = server.run(Task.shell("trap '' TERM; sleep 600 & echo $!"));

    assertThat(isAlive(server.awaitLine(end.id()))).isFalse();
    assertThat(end.outcome().termination()).isEqualTo(Termination.SUCCEEDED);
  }

  @Test
  void theRestOfTheGroupGetsItsGraceAfterTheLeaderHasGone() {
    String worker = "trap 'sleep 0.4; echo saved; exit' TERM; echo; while :; do sleep 0.05; done";
    AttemptId id = server.launch(Task.shell("sh -c \"$WORKER\" & wait").env("WORKER", worker));
    server.awaitLine(id);
    server.stop(id, Termination.PREEMPTED, "make room");

    assertThat(server.awaitEnd(id).outcome().signal()).isEqualTo(15);
    assertThat(server.stdout(id)).contains("saved");
  }

  @Test
  void aChildThatIgnoresTheSignalDiesWhenTheGraceEnds() {
    AttemptId id =
        server.launch(
            Task.shell("sh -c 'trap \"\" TERM; echo $$; exec sleep 600' & wait").grace(300));
    String child = server.awaitLine(id);
    server.stop(id, Termination.CANCELLED, "stop");
    server.awaitEnd(id);

    assertThat(isAlive(child)).isFalse();
  }

  @Test
  void anAttemptStoppedBeforeItsLaunchNeverRuns() {
    Task task = Task.of("touch", "ran").from(folder);
    server.stop(task.id, Termination.CANCELLED, "never mind");
    server.launch(task);
    server.run(Task.of("true"));

    assertThat(server.awaitEnd(task.id).outcome())
        .isEqualTo(Outcome.of(Termination.CANCELLED, "never mind"));
    assertThat(folder.resolve("ran")).doesNotExist();
  }

  @Test
  void aStopAtAnyMomentOfALaunchEndsIt() {
    server.run(Task.of("true"));
    List<Task> tasks = Stream.generate(() -> Task.of("sleep", "600")).limit(40).toList();
    server.order(tasks.stream().map(Task::launch).toList(), List.of(), List.of());
    tasks.forEach(task -> server.stop(task.id, Termination.CANCELLED, "stop"));

    assertThat(tasks)
        .allSatisfy(
            task ->
                assertThat(server.awaitEnd(task.id).outcome().termination())
                    .isEqualTo(Termination.CANCELLED));
    assertThat(keeper().children()).as("beside its sentinel").hasSize(1);
  }
}
