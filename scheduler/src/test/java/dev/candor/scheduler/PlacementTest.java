package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import dev.candor.model.api.NodeView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.LiveState;
import dev.candor.scheduler.explain.NodeFacts;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlacementTest {
  private static final String POOLS =
      """
      preemption: {after: 0s}
      pools: {gpu: {match: {kind: gpu}, pools: {h100: {match: {model: h100}}}}}
      queues:
        wide: {pool: gpu}
        fixed: {pool: gpu, preemptible: false}
        guest: {pool: h100}
        resident: {pool: h100, guarantee: {cpu: 2}}
      """;

  @Test
  void tasksPackAndStayOffGpuNodesWhileOthersHaveRoom() {
    Rig rig =
        new Rig("{}")
            .node("gpu", "cpu=2,gpu=1")
            .node("large", "cpu=4")
            .node("small", "cpu=2")
            .submit("plain", "count: 7");

    assertThat(rig.nodesOf("plain"))
        .containsExactly("small", "small", "large", "large", "large", "large", "gpu");
  }

  @Test
  void aTaskGoesWhereItLeavesMostForTheRequestsSeenLately() {
    Rig rig = new Rig("{}").node("lean", "cpu=16,gpu=2").node("rich", "cpu=32,gpu=2");
    rig.submit("usual", "resources: {cpu: 8, gpu: 1}").cancel("usual").obeyStops();

    // The tighter fit would leave a GPU beside 4 cores, where the usual request cannot use it.
    assertThat(rig.submit("hungry", "resources: {cpu: 12, gpu: 1}").nodesOf("hungry"))
        .containsExactly("rich");
  }

  @Test
  void aBlockedGpuJobDoesNotHoldUpACpuJobAndKeepsItsPlace() {
    Rig rig = new Rig("{}").node("gpu", "cpu=4,gpu=1").node("plain", "cpu=4");
    rig.submit("training", "resources: {gpu: 1}")
        .submit("next", "resources: {gpu: 1}")
        .submit("report", "")
        .submit("later", "resources: {gpu: 1}");
    assertThat(rig.nodesOf("report")).containsExactly("plain");

    assertThat(rig.end("training", Termination.SUCCEEDED).standing("next")).isEqualTo("running");
  }

  @Test
  void aFractionOfAGpuLiesOnOneDevice() {
    Rig rig =
        Rig.withNode("{}", "cpu=8,gpu=2")
            .submit("large", "count: 2, resources: {gpu: 0.6}")
            .submit("small", "resources: {gpu: 0.3}")
            .submit("half", "resources: {gpu: 0.5}");

    assertThat(rig.attempts("large"))
        .extracting(Attempt::devices)
        .containsExactly(List.of(0), List.of(1));
    assertThat(rig.attempts("small")).extracting(Attempt::devices).containsExactly(List.of(0));
    assertThat(rig.restart("1s").standing("half"))
        .isEqualTo(
            "fragmentation: it needs 0.5 GPUs on one device; 0.5 are free on the one node that it can use, but no device has more than 0.4");
  }

  @Test
  void partsOfGpusDoNotAddUpToWholeOnes() {
    Rig rig =
        Rig.withNode("{}", "cpu=8,gpu=4")
            .submit("parts", "count: 3, resources: {gpu: 0.6}")
            .submit("whole", "resources: {gpu: 2}");

    assertThat(rig.standing("whole"))
        .isEqualTo(
            "fragmentation: it needs 2 GPUs on one node; 2.2 are free on the one node that it can use, but no node has more than 1 entirely free");
  }

  @Test
  void aQueueOfWholeNodesTakesTheSmallestIdleOneAndIsChargedForIt() {
    Rig rig =
        new Rig("queues: {default: , reserved: {whole_nodes: true, max: {cpu: 10}}}")
            .node("a", "cpu=2")
            .node("b", "cpu=8")
            .node("c", "cpu=4");
    rig.submit("sitter", "").submit("mine", "queue: reserved, count: 2");

    assertThat(rig.attempts("mine"))
        .extracting(Attempt::node, Attempt::resources)
        .containsExactly(tuple("c", Resources.parse("cpu=4")));
    assertThat(rig.standing("mine")).contains("it needs 8 CPUs", "a limit of 10, with 4 in use");
  }

  @Test
  void aQueueUsesItsOwnPoolFirstThenBorrowsBelowItAndNeverLeavesIt() {
    Rig rig =
        new Rig(POOLS)
            .node("outside", "cpu=8")
            .node("h100", "cpu=1", "kind=gpu", "model=h100")
            .node("a100", "cpu=2", "kind=gpu");
    rig.submit("wide", "queue: wide, count: 4");

    assertThat(rig.nodesOf("wide")).containsExactly("a100", "a100", "h100");
    assertThat(rig.inspect().nodes().stream().map(NodeFacts::view))
        .extracting(NodeView::pool)
        .containsExactly("gpu", "h100", null);
  }

  @Test
  void aQueueThatCouldNotGiveThemBackBorrowsNoNodes() {
    Rig rig =
        new Rig(POOLS)
            .node("h100", "cpu=1", "kind=gpu", "model=h100")
            .submit("fixed", "queue: fixed");

    assertThat(rig.standing("fixed"))
        .isEqualTo(
            "no_matching_node: its queue is bound to pool gpu, which has no node that it may use");
  }

  @Test
  void borrowedNodesAreGivenBackFirstEvenAtAHigherPrice() {
    Rig rig = new Rig(POOLS).node("h100", "cpu=2", "kind=gpu", "model=h100");
    rig.submit("borrower", "queue: wide")
        .after("1h")
        .submit("young", "queue: guest")
        .after("1m")
        .submit("owner", "queue: resident");

    assertThat(rig.victims()).containsExactly("borrower");
  }

  @Test
  void groupsThatDoNotPackGreedilyAreStillPlaced() {
    Rig rig = new Rig("{}").node("a", "cpu=10").node("b", "cpu=10");
    rig.submit(
        "gang",
        "gang: true, groups: {four: {count: 2, resources: {cpu: 4}}, three: {count: 4, resources: {cpu: 3}}}");

    assertThat(rig.attempts("gang")).hasSize(6);
  }

  @Test
  void aReservationTakesTheBusyNodesAndLeavesTheIdleOneToOthers() {
    Rig rig =
        new Rig("{}")
            .node("a", "cpu=4")
            .node("b", "cpu=4")
            .node("c", "cpu=4")
            .submit("busy", "count: 2, resources: {cpu: 4}, time_limit: 1h");
    rig.submit("ring", "gang: true, count: 2, resources: {cpu: 4}")
        .submit("long", "resources: {cpu: 4}");

    assertThat(rig.nodesOf("long")).containsExactly("c");
  }

  @ParameterizedTest
  @ValueSource(strings = {"time_limit: 10s", ""})
  void aStreamOfSmallJobsDoesNotStarveALargeOne(String limit) {
    Rig rig = Rig.withNode("preemption: {rules: []}", "cpu=4");
    for (int second = 0; second <= 20; second++, rig.after("1s")) {
      for (Attempt attempt :
          rig.tables.attempts.values().stream().map(LiveState.LiveAttempt::attempt).toList()) {
        if (rig.now - attempt.startedAt() == 10_000) {
          rig.end(attempt.id(), Termination.SUCCEEDED);
        }
      }
      if (second == 10) {
        rig.submit("urgent", "priority: 1, resources: {cpu: 4}");
      } else if (second % 3 == 0) {
        rig.submit("small" + second, limit);
      }
    }

    assertThat(rig.status("urgent").startedAt()).isEqualTo(19_000);
  }

  @Test
  void aNodeThatShrinksUnderItsTasksTakesNoMore() {
    Rig rig =
        Rig.withNode("{}", "cpu=4,gpu=2")
            .submit("a", "count: 2, resources: {cpu: 2, gpu: 1}")
            .node("n", "cpu=2,gpu=1")
            .submit("b", "resources: {gpu: 1}");

    assertThat(rig.end("a", Termination.SUCCEEDED).standing("b")).startsWith("resources: ");
    assertThat(rig.end("a", Termination.SUCCEEDED).standing("b")).isEqualTo("running");
  }

  @Test
  void aWholeNodeThatTheLimitCouldNeverAllowIsNotConsidered() {
    Rig rig =
        new Rig("queues: {default: , whole: {whole_nodes: true, max: {cpu: 4}}}")
            .node("big", "cpu=8")
            .submit("mine", "queue: whole");
    assertThat(rig.standing("mine"))
        .isEqualTo(
            "no_matching_node: it takes whole nodes, but every node that it may use is larger than its limit of 4 CPUs");

    assertThat(rig.node("small", "cpu=2,gpu=1").nodesOf("mine")).containsExactly("small");
    assertThat(rig.submit("next", "queue: whole").standing("next")).startsWith("resources: ");
  }

  @Test
  void aNameThatIsOnlyAskedForWidensNothingAndCountsOnceItIsOfferedOrLimited() {
    Rig rig = Rig.withNode("{}", "cpu=4");
    List.of("a", "b", "c")
        .forEach(
            name -> rig.submit(name, "count: 2, resources: {gpu: 1, seat_%s: 1}".formatted(name)));
    assertThat(rig.scheduler).extracting("cluster.slots.slots", MAP).containsOnlyKeys("cpu", "gpu");

    rig.configure("queues: {default: {max: {seat_b: 1}}}")
        .node("m", "cpu=8,gpu=8,seat_a=1,seat_b=2");

    assertThat(rig.nodesOf("a")).containsExactly("m");
    assertThat(rig.standing("a")).startsWith("resources: ").contains("has no seat_a free");
    assertThat(rig.nodesOf("b")).containsExactly("m");
    assertThat(rig.standing("b")).startsWith("queue_limit: ");
    assertThat(rig.standing("c")).startsWith("no_matching_node: ").contains("1 unit of seat_c");
  }
}
