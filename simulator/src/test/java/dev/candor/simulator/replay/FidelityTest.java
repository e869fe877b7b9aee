package dev.candor.simulator.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Termination;
import dev.candor.model.history.History;
import dev.candor.model.text.Json;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** On the virtual clock nothing is left to chance, so a replay must be exact. */
class FidelityTest {
  private static final int SEEDS = Integer.getInteger("seeds", 20);
  private static final long CUT = 240_777;
  private static final Proposal NOTHING = new Proposal(null, List.of(), List.of(), false);

  @Test
  void aWholeHistoryPlaysAgainEventForEvent() {
    Set<Termination> seen = EnumSet.noneOf(Termination.class);
    for (int seed = 1; seed <= SEEDS; seed++) {
      RandomCluster cluster = RandomCluster.of(seed, false);
      Recording real = new Recording(cluster.scenario());
      History history = cluster.history(real, 0, RandomCluster.END);
      Recording replayed = new Recording(HistoryScenario.of(history));
      assertThat(replayed.story).as("seed %s", seed).isEqualTo(real.story);
      assertThat(replayed.report.waitedSeconds())
          .as("seed %s", seed)
          .isEqualTo(real.report.waitedSeconds());
      assertThat(replayed.report.lost()).as("seed %s", seed).isEqualTo(real.report.lost());
      assertThat(error(history)).as("seed %s", seed).isZero();
      seen.addAll(real.report.terminations().keySet());
    }
    assertThat(EnumSet.complementOf(EnumSet.copyOf(seen)))
        .as("the ends that no scenario had")
        .isSubsetOf(
            Termination.SIGNALED,
            Termination.LAUNCH_FAILED,
            Termination.REMOVED,
            Termination.OUT_OF_DISK);
  }

  /** Not always: the start is one pass more, and forgets the order of starts within an instant. */
  @Test
  void aPeriodThatBeginsAndEndsAmidTheWorkIsNearlyAlwaysExactToo() {
    List<Integer> inexact = new ArrayList<>();
    for (int seed = 1; seed <= SEEDS; seed++) {
      RandomCluster cluster = RandomCluster.of(seed, true);
      if (error(cluster.history(new Recording(cluster.scenario()), CUT, 3 * CUT)) != 0) {
        inexact.add(seed);
      }
    }
    assertThat(inexact).hasSizeLessThanOrEqualTo(SEEDS / 10);
  }

  private static double error(History history) {
    Fidelity fidelity = new Replay(history).play(NOTHING).fidelity();
    return fidelity.replayedMeanWaitSeconds() - fidelity.realMeanWaitSeconds();
  }

  @Test
  void theRealWaitsOfTwoPeriodsAddUpToTheSchedulersOwnTotal() {
    for (int seed = 1; seed <= SEEDS; seed++) {
      Recording real = new Recording(RandomCluster.of(seed, false).scenario());
      long parts = 0;
      for (History part : List.of(real.history(0, CUT), real.history(CUT, RandomCluster.END))) {
        parts += part.jobs().stream().mapToLong(job -> RealWait.millis(job, Period.of(part))).sum();
      }
      assertThat(parts)
          .as("seed %s", seed)
          .isEqualTo(real.report.waitedSeconds().values().stream().mapToLong(Period::millis).sum());
    }
  }

  @Test
  void anExportPlaysToTheSameResultAndKeepsNoName() {
    for (int seed = 1; seed <= SEEDS; seed++) {
      RandomCluster cluster = RandomCluster.of(seed, false);
      History history =
          cluster.history(new Recording(cluster.scenario()), seed % 2 * CUT, RandomCluster.END);
      String exported = new Replay(history).export();
      assertThat(exported).doesNotContain("zq");
      Recording named = new Recording(HistoryScenario.of(history));
      Recording hidden = new Recording(exported);
      assertThat(hidden.story).as("seed %s", seed).isNotEmpty().isEqualTo(named.story);
      assertThat(hidden.report.waitedSeconds())
          .as("seed %s", seed)
          .isEqualTo(named.report.waitedSeconds());
    }
  }

  @Test
  void anExportKeepsAQueuesMaxGrace() {
    String config = "{queues: {default: {max_grace: 3h}}}";
    Recording real =
        new Recording(
            "{config: %s, nodes: [{name: n, resources: {cpu: 1}}], jobs: [{grace: 2h, runs_for: 1s}], until: 1h}"
                .formatted(config));
    String exported = new Replay(Recording.under(real.history(), Map.of(0L, config))).export();
    assertThat(new Recording(exported).story).isEqualTo(real.story);
  }

  /** As the kinds of pod in an open job may. */
  @Test
  void anExportKeepsApartGroupsThatShareAName() {
    Recording real =
        new Recording(
            "{nodes: [{name: n, resources: {cpu: 3}}], jobs: [{runs_for: 1s, groups: {zqa: {}, zqb: {count: 2}}}], until: 1h}");
    History history =
        Json.MAPPER.readValue(
            Json.MAPPER.writeValueAsString(real.history()).replace("zqb", "zqa"), History.class);
    assertThat(new Recording(new Replay(history).export()).story).isEqualTo(real.story);
  }

  @Test
  void aReplayThatIsFarOffSaysSo() {
    Recording real =
        new Recording(
            "{nodes: [{name: n, resources: {cpu: 2}}], jobs: [{count: 4, runs_for: 100s}, {runs_for: 1s}], until: 1h}");
    Fidelity fidelity =
        new Replay(
                Recording.under(real.history(), Map.of(0L, "queues: {default: {max: {cpu: 1}}}")))
            .play(NOTHING)
            .fidelity();
    assertThat(fidelity.realMeanWaitSeconds()).isEqualTo(150);
    assertThat(fidelity.replayedMeanWaitSeconds()).isEqualTo(350);
    assertThat(fidelity.faithful()).isFalse();
  }
}
