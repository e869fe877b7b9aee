package dev.candor.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;

import dev.candor.model.document.InvalidInput;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.simulator.report.Report;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
  private final Played played =
      Played.of(
          """
          config: {queues: {a: , b: }}
          nodes: [{name: n, resources: {cpu: 4, memory: 4Gi}}]
          jobs:
            - {name: first, at: 1h, queue: a, resources: {cpu: 4}, runs_for: 100s}
            - {name: second, at: 1h, queue: b, runs_for: 50s}
            - {name: third, at: 1h, queue: b, runs_for: 100s}
            - {name: huge, at: 1h, queue: b, resources: {cpu: 5}}
          """);

  @Test
  void givesWaitsSlowdownAndUtilizationFromTheFirstArrival() {
    Report report = played.report();

    assertThat(report.meanWaitSeconds()).isCloseTo(200 / 3.0, within(1e-9));
    assertThat(report.meanBoundedSlowdown()).isEqualTo(2.0);
    assertThat(report.utilizationByResource())
        .containsOnly(entry("cpu", 550 / 800.0), entry("memory", 0.0));
    assertThat(report.byQueue())
        .containsExactly(
            new Report.Waits("a", 1, 0, 0, 1), new Report.Waits("b", 2, 100, 100, 2.5));
    assertThat(report.bySize())
        .extracting(Report.Waits::name)
        .containsExactly("1 core", "2-4 cores");
    assertThat(report.waitedSeconds())
        .containsOnly(
            entry(WaitReason.RESOURCES, 200.0), entry(WaitReason.NO_MATCHING_NODE, 200.0));
  }

  @Test
  void namesTheJobsThatWereLeft() {
    assertThat(played.report().unfinished())
        .containsExactly(
            new Report.Unfinished(
                "huge",
                null,
                JobState.WAITING,
                WaitReason.NO_MATCHING_NODE,
                "it asks for 5 CPUs, but the largest node has 4"));
  }

  @Test
  void eachJobOfAShapeIsToldWhenTheReasonChanges() {
    Played drained =
        Played.of(
            "{nodes: [{name: n, resources: {cpu: 1}}], jobs: [{}, {}, {}], changes: [{at: 1.5s, drain: n}]}");

    assertThat(
            drained
                .all("job_waiting")
                .map(
                    event ->
                        event.get("at")
                            + " "
                            + event.get("job").asString()
                            + " "
                            + event.get("reason").asString()))
        .containsExactly(
            "0 job-2 resources",
            "0 job-3 resources",
            "1.5 job-2 nodes_unavailable",
            "1.5 job-3 nodes_unavailable");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      jobs: [{run_for: 1s}]                                     | 2: unknown key "run_for"; did you mean "runs_for"?
      jobs: [{name: a}, {name: a}]                              | 2: name: another job is named "a"
      jobs: [{queue: defalt}]                                   | 2: queue: no queue is named "defalt"; did you mean "default"?
      jobs: [{name: a, after: b}, {name: b, at: 1s}]            | 2: after: job "b" arrives later than this one, at 1s
      jobs: [{name: a, after: b}, {name: b, after: a}]          | 2: after: these jobs would wait for each other in a circle: a, b
      jobs: [{service: true, runs_for: 1s}]                     | 2: service: it would restart for ever; give the scenario an "until"
      jobs: []\\nchanges: [{at: 1s, drain: m}]                  | 3: drain: no node is named "m"; did you mean "n"?
      jobs: [{}]\\nchanges: [{at: 1s, config: {queues: {q: }}}] | 3: queue default still holds 1 job, so it cannot be removed; wait until it is empty
      """)
  void aWrongScenarioIsRefusedWithItsLine(String rest, String message) {
    assertThatThrownBy(
            () ->
                Played.of("nodes: [{name: n, resources: {cpu: 1}}]\n" + rest.replace("\\n", "\n")))
        .isInstanceOfSatisfying(
            InvalidInput.class,
            fault -> assertThat(fault.in("s.yaml")).isEqualTo("s.yaml:" + message));
  }
}
