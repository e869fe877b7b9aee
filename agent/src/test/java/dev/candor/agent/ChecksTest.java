package dev.candor.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.agent.check.CheckOptions;
import dev.candor.agent.hook.AgentLimits;
import dev.candor.agent.process.Account;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The operator's programs, on a real agent. */
class ChecksTest extends AgentFixture {
  private static final Duration SOON = Duration.ofMillis(100);
  private static final Duration NEVER = Duration.ofHours(1);

  @AfterEach
  void expectOnlyDepartures() {
    assertThat(errors).allMatch(error -> error.contains("out of service"));
    errors.clear();
  }

  /** It notes each run in NAME.log, and fails while NAME.sick is there. */
  private String program(String name) throws IOException {
    String text =
        """
        #!/bin/sh
        echo "$CANDOR_NODE $CANDOR_JOB $CANDOR_USER" >> "$0.log"
        [ -e "$0.sick" ] || exit 0
        . "$0.sick"
        """;
    return script(name, text, "rwx------").toString();
  }

  private void sicken(String name, String script) throws IOException {
    Files.move(Files.writeString(folder.resolve("draft"), script), folder.resolve(name + ".sick"));
  }

  private void mend(String name) throws IOException {
    Files.delete(folder.resolve(name + ".sick"));
  }

  private List<String> runs(String name) {
    return read(folder.resolve(name + ".log")).lines().toList();
  }

  private AgentOptions checking(String program, Duration interval, Duration timeout) {
    return options(
        AgentLimits.DEFAULT,
        new CheckOptions(program, interval, timeout, List.of(), null, null, NEVER),
        Isolation.DEFAULT);
  }

  private AgentOptions around(Duration interval) throws IOException {
    return options(
        AgentLimits.DEFAULT,
        new CheckOptions(
            null, interval, NEVER, List.of(), program("prolog"), program("epilog"), NEVER),
        Isolation.DEFAULT);
  }

  @Test
  void aNodeReturnsByItselfUnlessItKeepsFlappingAndThenWithARestart() throws IOException {
    AgentOptions options = checking(program("check"), SOON, NEVER);
    connect(options);
    for (int round = 1; round <= 3; round++) {
      sicken("check", "printf '\\n\\033[2Jfan 2 is dead\\nmore\\n'; exit 1");
      Eventually.holds("the fault", () -> server.fault != null);
      assertThat(server.fault)
          .startsWith("its health check failed: ")
          .endsWith("fan 2 is dead")
          .doesNotContain("\033");
      mend("check");
      if (round < 3) {
        Eventually.holds("the return", () -> server.fault == null);
      }
    }
    Eventually.holds("the hold", () -> server.fault.contains("keeps flapping"));
    assertThat(server.run(Task.of("true")).outcome().message()).contains("fan 2 is dead");

    agent.detach();
    connect(options);
    assertThat(server.run(Task.of("true")).outcome().termination())
        .isEqualTo(Termination.SUCCEEDED);
    assertThat(server.fault).isNull();
  }

  @Test
  void failuresShareAFewRunsAndTheFaultArrivesWithTheOneThatFoundIt() throws IOException {
    connect(checking(program("check"), NEVER, NEVER));
    server.run(Task.of("true"));
    assertThat(runs("check")).hasSize(1);

    List<Task> flood = Stream.generate(() -> Task.of("false")).limit(40).toList();
    server.order(flood.stream().map(Task::launch).toList(), List.of(), List.of());
    flood.forEach(task -> server.awaitEnd(task.id));
    assertThat(runs("check")).hasSizeBetween(2, 20);
    assertThat(server.faultsAtEnds).isEmpty();

    sicken("check", "sleep 0.2; exit 3");
    AttemptId id = server.run(Task.of("false")).id();
    assertThat(server.faultsAtEnds.get(id)).isEqualTo("its health check exited with code 3");
  }

  @Test
  void aCheckThatHangsIsKilledWithItsChildrenAndNothingStartsMeanwhile() throws IOException {
    sicken("check", "(sleep 600 & echo $! > \"$0.pid\"); sleep 600");
    connect(checking(program("check"), NEVER, Duration.ofSeconds(1)));

    Outcome outcome = server.run(Task.of("true")).outcome();

    assertThat(outcome.termination()).isEqualTo(Termination.LAUNCH_FAILED);
    assertThat(server.fault).isEqualTo("its health check gave no answer within 1s");
    Eventually.holds("the kill", () -> !isAlive(read(folder.resolve("check.pid")).strip()));
  }

  @Test
  void aFailedPrologFailsTheLaunchAndIsTriedAgainForNoJob() throws IOException {
    connect(around(SOON));
    sicken("prolog", "echo no licence >&2; exit 1");
    Task task = Task.shell("touch ran").from(folder).env("CANDOR_JOB", "forged");

    Outcome outcome = server.run(task).outcome();

    assertThat(outcome.termination()).isEqualTo(Termination.LAUNCH_FAILED);
    assertThat(server.faultsAtEnds.get(task.id)).isEqualTo("its prolog failed: no licence");
    assertThat(folder.resolve("ran")).doesNotExist();
    mend("prolog");
    Eventually.holds("the return", () -> server.fault == null);
    String user = Account.current().name();
    assertThat(runs("prolog")).startsWith("n1 " + task.id.job() + " " + user, "n1 0 " + user);
    assertThat(runs("epilog")).containsExactly(runs("prolog").getFirst());
  }

  @Test
  void aPrologThatFailsOnlyForAJobLeavesTheNodeInService() throws IOException {
    connect(around(NEVER));
    sicken("prolog", "[ $CANDOR_JOB = 0 ] || { echo no such project; exit 1; }");

    for (int job = 1; job <= 3; job++) {
      Outcome outcome = server.run(Task.of("true")).outcome();
      assertThat(outcome.termination()).isEqualTo(Termination.LAUNCH_FAILED);
      assertThat(outcome.message()).isEqualTo("on this node, its prolog failed: no such project");
      assertThat(server.fault).isNull();
    }
  }

  @Test
  void anEpilogIsOwedAcrossRestartsUntilItHasPassed() throws IOException {
    connect(around(NEVER));
    AttemptId id =
        server.launch(Task.shell("echo; until [ -e go ]; do sleep 0.05; done").from(folder));
    server.awaitLine(id);
    agent.detach();
    sicken("epilog", "echo cannot wipe; exit 1");
    Files.createFile(folder.resolve("go"));

    connect(around(NEVER));
    assertThat(server.awaitEnd(id).outcome().termination()).isEqualTo(Termination.SUCCEEDED);
    assertThat(server.faultsAtEnds.get(id)).isEqualTo("its epilog failed: cannot wipe");
    server.commit(id);
    agent.detach();

    connect(around(SOON));
    Eventually.holds("more tries", () -> runs("epilog").size() > 2 && server.fault != null);
    mend("epilog");
    Eventually.holds("the return", () -> server.fault == null);
    assertThat(runs("epilog")).containsOnly(runs("prolog").getFirst());
    assertThat(data().resolve("epilogs")).isEmptyDirectory();
  }

  @Test
  void aProgramThatIsNoneStopsTheStart() {
    assertThatThrownBy(() -> Agent.start(checking("/bin/sh -c true", SOON, NEVER)))
        .isInstanceOf(AgentFailure.class)
        .hasMessageStartingWith("--health-check is \"/bin/sh -c true\", which is not a program");
    assertThatThrownBy(() -> Agent.start(checking("/bin/true", Duration.ZERO, NEVER)))
        .hasMessage("--health-interval must be from 100ms to 1d");
  }
}
