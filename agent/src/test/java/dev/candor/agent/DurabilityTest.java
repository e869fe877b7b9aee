package dev.candor.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.protocol.AgentMessage.Ended;
import dev.candor.model.protocol.ServerMessage.StopOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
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
    Eventually.holds(
        "two ends",
        () -> !isAlive(finisher) && read(data().resolve("journal")).contains("timed_out"));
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
    // Only a restored server still waits for it.
    assertThat(server.run(task).outcome().termination()).isEqualTo(Termination.NODE_LOST);
    server.commit(task.id);
    server.ended.clear();
    server.stop(task.id, Termination.CANCELLED, "cancelled by ann");
    assertThat(server.awaitEnd(task.id).outcome().message()).contains("already ended", "restore");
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
        .containsExactlyInAnyOrderElementsOf(stops.stream().map(StopOrder::id).toList());
    assertThat(server.hellos).hasSize(1);
  }

  @Test
  void closingStopsEveryTaskAndSaysSo() {
    connect();
    server.commitsAtOnce = true;
    AttemptId polite = server.launch(Task.shell("echo $$; exec sleep 600"));
    AttemptId stubborn = server.launch(Task.shell("trap '' TERM; sleep 600 & echo $!; wait"));
    List<String> pids = List.of(server.awaitLine(polite), server.awaitLine(stubborn));
    ProcessHandle keeper = keeper();
    agent.close();
    agent.awaitEnd();

    assertThat(keeper.isAlive()).isFalse();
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
}
