package dev.candor.cli.replay;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.candor.cli.Cli;
import dev.candor.cli.Cluster;
import dev.candor.cli.Result;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.WaitReason;
import dev.candor.model.text.Json;
import dev.candor.simulator.replay.Comparison;
import dev.candor.simulator.replay.Fidelity;
import dev.candor.simulator.replay.ReplayReport;
import dev.candor.simulator.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Replays a real run, in which a limit lets one task run at a time. */
class ReplayCommandTest {
  @TempDir static Path folder;
  private static Cluster cluster;
  private static Cli cli;

  @BeforeAll
  static void runSomeJobs() throws Exception {
    cluster = new Cluster(folder, "queues: {secretlab: {order: fifo, max: {cpu: 1}}}");
    cli = cluster.cli();
    Files.writeString(folder.resolve("open.yaml"), "queues: {secretlab: {}}");
    List<String> jobs =
        cli.reading(
                """
                jobs:
                  - {name: secretarray, queue: secretlab, count: 2, command: sleep 0.3}
                  - {name: flaky, queue: secretlab, retries: 1, retry_delay: 0s, command: 'test $CANDOR_ATTEMPT = 2'}
                  - {queue: secretlab, after: [flaky], resources: {licence: 1}, command: 'true'}
                """)
            .out("submit", "-")
            .lines()
            .toList();
    jobs.forEach(id -> cluster.await(id, job -> job.state().hasEnded()));
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static ReplayReport replay(String... flags) {
    return Json.MAPPER.readValue(
        cli.out(
            Stream.concat(Stream.of("replay", "--json"), Arrays.stream(flags))
                .toArray(String[]::new)),
        ReplayReport.class);
  }

  @Test
  void aHistoryThatIsWholeIsNotCalledPruned() {
    assertThat(cli.run("replay", "--since", "2026-03-01T14:00:00.000000001Z").err())
        .startsWith("To try a change");
  }

  @Test
  void aReportHasBothSchedulesAndWhoWouldGain() {
    cli.out("replay", "--config", "open.yaml", "--report", "week.html");
    assertThat(folder.resolve("week.html"))
        .content()
        .contains(
            ">Present</h2>",
            ">Proposed</h2>",
            "Mean wait by queue",
            "queue_limit</span> -",
            "secretlab");
  }

  @Test
  void theTerminalAndTheReportWarnOfRefusedJobsBeforeAnyFigure() throws IOException {
    Files.writeString(folder.resolve("other.yaml"), "queues: {other: {}}");
    String[] parts = {"3 jobs as proposed", "may be no gain", "mean wait was really"};
    assertThat(cli.out("replay", "--config", "other.yaml", "--report", "refused.html"))
        .containsSubsequence(parts)
        .contains("job 1 (secretarray)");
    assertThat(folder.resolve("refused.html"))
        .content()
        .containsSubsequence(parts)
        .contains("job 1 (secretarray)");
  }

  /** Both bounds hold at any load: the tasks sleep, and a replay leaves out only idle moments. */
  @Test
  void theReplayedWaitLiesBetweenTheTasksSleepAndTheRealWait() {
    Fidelity fidelity = replay().fidelity();
    assertThat(fidelity.replayedMeanWaitSeconds())
        .isBetween((0.3 + 0.6 + 0.6) / 3, fidelity.realMeanWaitSeconds() + 0.01);
    assertThat(fidelity.simulated().terminations())
        .containsOnly(entry(Termination.SUCCEEDED, 4L), entry(Termination.FAILED, 1L));
  }

  @Test
  void aComparisonNamesTheReasonAndShowsTheFidelityCheck() {
    Comparison comparison =
        requireNonNull(replay("--config", "open.yaml", "--add-nodes", "2:n1").comparison());
    assertThat(comparison.all().changeSeconds().get(WaitReason.QUEUE_LIMIT)).isNegative();
    assertThat(cli.out("replay", "--config", "open.yaml"))
        .containsPattern("fidelity +the mean wait was really ")
        .containsPattern("secretlab +3 .*queue_limit -")
        .contains("utilization of cpu", "work lost");
    assertThat(cli.reading("{}").out("replay", "--config", "-"))
        .contains("REFUSED AS PROPOSED", "no queue is named \"secretlab\"");
  }

  @Test
  void simulatePlaysAnExportToTheSameResult() throws IOException {
    Report replayed = replay("--export", "export.yaml").fidelity().simulated();
    assertThat(Files.readString(folder.resolve("export.yaml")))
        .doesNotContain(
            "secret", "flaky", "n1", "rack\"", "licence", System.getProperty("user.name") + "\"");
    Report simulated =
        Json.MAPPER.readValue(cli.out("simulate", "export.yaml", "--json"), Report.class);
    assertThat(simulated.waitedSeconds()).isEqualTo(replayed.waitedSeconds());
    assertThat(simulated.utilization()).isEqualTo(replayed.utilization());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --until 2001-01-01                    | 1 | there is nothing to replay
          --since 1h --until 2h                 | 2 | --since is later than --until
          --remove-node n2                      | 1 | no node in that period is named "n2"
          --add-nodes 2:cpus=4                  | 2 | did you mean "cpu"
          --config -                            | 1 | <stdin>:1: unknown key "quues"
          --config open.yaml --export open.yaml | 1 | would overwrite open.yaml
          --export nowhere/export.yaml          | 1 | cannot write nowhere/export.yaml
          """)
  void badInputGetsASentence(String flags, int code, String sentence) {
    Result result = cli.reading("quues: {}").run(("replay " + flags).split(" "));
    assertThat(result.err()).contains(sentence);
    assertThat(result.code()).isEqualTo(code);
    assertThat(result.out()).isEmpty();
  }
}
