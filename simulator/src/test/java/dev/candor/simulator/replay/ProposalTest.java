package dev.candor.simulator.replay;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.config.Config;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.history.History;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.Resources;
import dev.candor.simulator.report.Report;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProposalTest {
  private static final String CAPPED = "queues: {lab: {max: {cpu: 1}}, ops: {}}";
  private static final String OPEN = "queues: {lab: {}, ops: {}}";
  private static final Recording REAL =
      new Recording(
          """
          config: {%s}
          nodes: [{name: n, count: 2, resources: {cpu: 1}}]
          jobs:
            - {name: array, user: ann, queue: lab, count: 2, runs_for: 100s}
            - {name: late, user: bob, queue: ops, at: 10s, runs_for: 20s}
            - {name: last, user: bob, queue: lab, at: 300s, after: [late], runs_for: 5s}
          until: 400s
          """
              .formatted(CAPPED));

  private static Comparison compare(History history, Proposal proposal) {
    return requireNonNull(new Replay(history).play(proposal).comparison());
  }

  private static History capped() {
    return Recording.under(REAL.history(), Map.of(0L, CAPPED));
  }

  private static Proposal config(String text) {
    return new Proposal(Config.parse(text), List.of(), List.of(), false);
  }

  @Test
  void showsWhoGainsAndWhoPaysAndWhy() {
    Comparison comparison = compare(capped(), config(OPEN));
    assertThat(comparison.byUser())
        .containsExactly(
            new Comparison.Waits("ann", 1, 100, 0, Map.of(WaitReason.QUEUE_LIMIT, -100.0)),
            new Comparison.Waits("bob", 2, 0, 45, Map.of(WaitReason.RESOURCES, 45.0)));
    assertThat(comparison.byQueue())
        .extracting(Comparison.Waits::name, Comparison.Waits::proposedMeanWaitSeconds)
        .containsExactly(tuple("lab", 0.0), tuple("ops", 90.0));
  }

  @Test
  void thePresentIsTheNewestConfigurationButFidelityUsesTheOneThatHeld() {
    ReplayReport report =
        new Replay(Recording.under(REAL.history(), Map.of(0L, CAPPED, 999_000L, OPEN)))
            .play(config(CAPPED));
    assertThat(report.fidelity().replayedMeanWaitSeconds()).isEqualTo(100.0 / 3);
    assertThat(requireNonNull(report.comparison()).all().presentMeanWaitSeconds()).isEqualTo(30);
    assertThat(report.comparison().all().proposedMeanWaitSeconds()).isEqualTo(100.0 / 3);
  }

  @Test
  void refusedJobsAndTheirDependentsAreReportedAndLeftOutOfBothSides() {
    Comparison comparison = compare(capped(), config("queues: {lab: {}}"));
    assertThat(comparison.proposed().refused())
        .extracting(Report.Refused::job)
        .containsExactly("2", "3");
    assertThat(comparison.proposed().refused().getFirst().message())
        .contains("no queue is named \"ops\"");
    assertThat(comparison.all())
        .isEqualTo(new Comparison.Waits("all", 1, 100, 0, Map.of(WaitReason.QUEUE_LIMIT, -100.0)));
  }

  @Test
  void aProposedTimeLimitCutsRunsShort() {
    Comparison comparison =
        compare(
            capped(), config("queues: {lab: {max: {cpu: 1}, default_time_limit: 40s}, ops: {}}"));
    assertThat(comparison.byUser().getFirst().proposedMeanWaitSeconds()).isEqualTo(40);
  }

  @ParameterizedTest
  @ValueSource(strings = {"n-0", "1:n-0", "cpu=1", "1:cpu=1,memory=1Gi:rack=a:b"})
  void anAddedNodeTakesWork(String spec) {
    Comparison comparison =
        compare(
            capped(),
            new Proposal(Config.parse(OPEN), List.of(NewNodes.parse(spec)), List.of(), false));
    assertThat(comparison.all().proposedMeanWaitSeconds()).isZero();
    assertThat(comparison.present().utilizationByResource().get("cpu")).isEqualTo(225.0 / 800);
    assertThat(comparison.proposed().utilizationByResource().get("cpu")).isEqualTo(225.0 / 1_200);
  }

  @Test
  void whatRanOnARemovedNodeAtTheStartBeginsAgain() {
    History history = Recording.under(REAL.history(50_000, 400_000), Map.of(0L, CAPPED));
    String busy = history.jobs().getFirst().attempts().getFirst().node();
    Comparison comparison = compare(history, new Proposal(null, List.of(), List.of(busy), false));
    assertThat(comparison.byUser().getFirst())
        .isEqualTo(new Comparison.Waits("ann", 1, 50, 100, Map.of(WaitReason.QUEUE_LIMIT, 50.0)));
  }

  @Test
  void anUnknownNodeAndAnEmptyPeriodGetASentence() {
    assertThatThrownBy(() -> compare(capped(), new Proposal(null, List.of(), List.of("n0"), false)))
        .isInstanceOf(InvalidInput.class)
        .hasMessage("no node in that period is named \"n0\"; did you mean \"n-0\"?");
    assertThatThrownBy(() -> new Replay(REAL.history(350_000, 400_000)))
        .isInstanceOf(InvalidInput.class)
        .hasMessageContaining("nothing to replay");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "0:n1",
        "100001:n1",
        "2:",
        "2:cpu",
        "2:cpus=4",
        "2:gpu=0.5",
        "2:cpu=4:rack",
        "2:n1:rack=a"
      })
  void aWrongSpecOfNodesIsRefused(String spec) {
    assertThatThrownBy(
            () ->
                compare(
                    capped(), new Proposal(null, List.of(NewNodes.parse(spec)), List.of(), false)))
        .isInstanceOfAny(IllegalArgumentException.class, InvalidInput.class);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 5_000})
  void smallerRequestsRemoveTheWaitingThatTheyCaused(long since) {
    Recording real =
        new Recording(
            """
            nodes: [{name: n, resources: {cpu: 4, gpu: 2}}]
            jobs:
              - {name: hog, user: ann, resources: {cpu: 4, gpu: 2}, runs_for: 100s}
              - {name: busy, user: bob, at: 10s, resources: {cpu: 2, gpu: 1}, runs_for: 20s}
            until: 400s
            """);
    real.used.put("hog", Resources.parse("cpu=1.02,gpu=0.9"));
    real.used.put("busy", Resources.parse("cpu=1.9"));

    assertThat(
            compare(real.history(since, 400_000), new Proposal(null, List.of(), List.of(), true))
                .rightSized())
        .isEqualTo(
            new Comparison.RightSized(
                new Comparison.Waits("resized", 1, 0, 0, Map.of()),
                new Comparison.Waits("others", 1, 90, 0, Map.of(WaitReason.RESOURCES, -90.0))));
  }
}
