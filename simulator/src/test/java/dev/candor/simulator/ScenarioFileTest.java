package dev.candor.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.JobState;
import dev.candor.simulator.report.Report;
import dev.candor.simulator.scenario.ScenarioFile;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScenarioFileTest {
  private static final String NODE = "nodes: [{name: n, resources: {cpu: 1}}]\n";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jobs: [{tasks: {1: {}}}]                                       | the job has only task 0
          jobs: [{tasks: {0: {runs: [{ends: preempted}]}}}]              | preempted is not a way in which a task ends by itself
          jobs: [{tasks: {0: {failures: 1}}}]                            | only if its job arrives before
          from: 9s~jobs: [{tasks: {0: {ended: failed}}}]                 | all have ended
          from: 9s~jobs: [{tasks: {0: {running: {node: m, since: 1s}}}}] | no node is named "m"
          from: 9s~jobs: [{tasks: {0: {running: {node: n, since: 1h}}}}] | must lie between
          from: 9s~jobs: [{name: a}, {after: a, tasks: {0: {running: {node: n, since: 1s}}}}] | a job that still waits for others
          from: 9s~until: 1s~jobs: []                                    | is later than "until"
          jobs: []~past_use: [{queue: default, share: NaN}]              | is not a number
          jobs: []~changes: [{at: 1s, node_down: n, deadline: 1s}]       | only a drain can have a deadline
          jobs: []~changes: [{at: 2s, drain: n}, {at: 1s, remove_node: n}] | no node is named "n"
          """)
  void refuses(String lines, String cause) {
    assertThatThrownBy(() -> ScenarioFile.parse(NODE + lines.replace('~', '\n')))
        .isInstanceOf(InvalidInput.class)
        .hasMessageContaining(cause);
  }

  @Test
  void jobsThatAreUnderWayKeepTheirPlacesAndTheirFailures() {
    Played played =
        Played.of(
            NODE
                + """
                from: 100s
                jobs:
                  - name: array
                    count: 3
                    retries: 1
                    runs_for: 30s
                    tasks:
                      0: {ended: succeeded}
                      1: {failures: 1, running: {node: n, since: 90s}, runs: [{runs_for: 15s, ends: signaled}]}
                """);
    assertThat(played.all("attempt_started").map(event -> Played.time(event).toSeconds()))
        .containsExactly(90L, 105L);
    assertThat(played.report().states()).containsOnlyKeys(JobState.FAILED);
    assertThat(played.report().durationSeconds()).isEqualTo(35);
    assertThat(played.report().utilization()).isEqualTo(1);
  }

  @Test
  void pastUseCountsInStanding() {
    Played played =
        Played.of(
            NODE
                + "past_use: [{queue: default, user: heavy, share: 0.5}]\njobs: [{user: heavy, runs_for: 1s}, {name: light, runs_for: 1s}]");
    assertThat(played.all("attempt_started", "light").map(Played::time))
        .containsExactly(Duration.ZERO);
  }

  @Test
  void aSkippedRefusalOfAConfigurationLastsUntilTheQueueIsEmpty() {
    String scenario =
        NODE
            + """
            jobs: [{runs_for: 10s}, {name: early, at: 6s, queue: new}, {at: 11s, queue: new, runs_for: 1s}]
            changes: [{at: 5s, config: {queues: {new: {}}}}]
            """;
    assertThatThrownBy(() -> Played.of(scenario)).hasMessageContaining("still holds 1 job");
    Report report = Played.of(scenario + "skip_refused: true").report();
    assertThat(report.refused()).extracting(Report.Refused::job).containsExactly("early");
    assertThat(report.states()).containsExactly(entry(JobState.SUCCEEDED, 2));
  }

  @Test
  void aRunThatWasOverWhenTheClockStartedIsNotRunAgain() {
    Played played =
        Played.of(
            NODE
                + """
                from: 100s
                jobs:
                  - retries: 1
                    tasks:
                      0: {running: {node: n, since: 0s}, runs: [{runs_for: 15s, ends: failed}, {runs_for: 1s}]}
                """);
    assertThat(played.report().states()).containsOnlyKeys(JobState.SUCCEEDED);
  }
}
