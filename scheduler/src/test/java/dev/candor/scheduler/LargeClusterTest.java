package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Termination;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a pass does to stay cheap, in the sizes at which it begins to. */
class LargeClusterTest {
  @Test
  void aShortJobBackfillsFromBehindHundredsOfShapesThatCannot() {
    Rig rig = Rig.withNode("queues: {default: {order: fifo}}", "cpu=4,memory=1Ti").unaudited();
    rig.submit("running", "resources: {cpu: 2}, time_limit: 1h")
        .submit("wide", "resources: {cpu: 4}");
    for (int i = 1; i <= 150; i++) {
      rig.submitAs(
          "user" + i % 7,
          "long" + i,
          "resources: {memory: %dGi}, time_limit: 2h".formatted(1 + i / 3));
    }
    rig.submitAs("user3", "short", "resources: {memory: 2Gi}, time_limit: 30m");

    assertThat(rig.standing("short")).isEqualTo("running");
    for (int i = 1; i <= 150; i++) {
      assertThat(rig.status("long" + i).waiting().forJob()).isEqualTo(rig.id("wide"));
    }
  }

  @Test
  void theFewNodesThatHaveRoomAreTakenTightestFirst() {
    Rig rig = new Rig("{}").unaudited();
    IntStream.range(0, 200).forEach(node -> rig.node("small" + node, "cpu=1"));
    rig.node("wide", "cpu=6")
        .node("narrow", "cpu=4")
        .submit("pairs", "count: 3, resources: {cpu: 2}");

    assertThat(rig.nodesOf("pairs")).containsExactly("narrow", "narrow", "wide");
  }

  @Test
  void aSortOfTheFewNodesWithRoomPlacesAsARankingDoes() {
    assertThat(placements(200)).isEqualTo(placements(0)).hasSizeGreaterThan(40);
  }

  /** The useless nodes make the cluster large, and change no other's score. */
  private static List<String> placements(int uselessNodes) {
    Random random = new Random(1);
    Rig rig = new Rig("{}").unaudited();
    for (int i = 0; i < 30; i++) {
      rig.node("n" + i, "cpu=%d,gpu=%d".formatted(4 << random.nextInt(3), random.nextInt(5)));
    }
    IntStream.range(0, uselessNodes).forEach(node -> rig.node("useless" + node, "licence=1"));
    List<String> nodes = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      rig.submit(
          "j" + i,
          "count: 2, resources: {cpu: %d, gpu: %s}"
              .formatted(1 + random.nextInt(3), random.nextInt(5) / 4.0));
      nodes.addAll(rig.nodesOf("j" + i));
    }
    return nodes;
  }

  @Test
  void aJobOfTwoGroupsReservesForOneWhileTheOtherHasNoNode() {
    Rig rig = Rig.withNode("queues: {default: {order: fifo}}", "cpu=4").unaudited();
    rig.node("side", "cpu=1,memory=1Ti", "kind=side")
        .submit("side", "node_selector: {kind: side}, time_limit: 9h");
    rig.submit("running", "resources: {cpu: 2}, time_limit: 1h");
    for (int i = 1; i <= 40; i++) {
      rig.submit("blocked" + i, "resources: {memory: %dGi}".formatted(i));
    }
    rig.submitFile(
        "ann",
        "{name: two, groups: {a: {command: [a], node_selector: {kind: none}}, b: {command: [b], resources: {cpu: 4}}}}");

    assertThat(rig.submit("late", "time_limit: 2h").status("late").waiting().forJob())
        .isEqualTo(rig.id("two"));
  }

  @Test
  void aLongerJobNeedsNoPassAndAShorterOneBackfillsAtOnce() {
    Rig rig = Rig.withNode("{}", "cpu=2");
    rig.submit("running", "time_limit: 1h").submit("wide", "resources: {cpu: 2}");
    rig.submit("long", "time_limit: 2h");
    rig.now = 100;
    rig.submit("longer", "time_limit: 3h");
    assertThat(rig.inspect().snapshot().decidedAt()).isZero();
    assertThat(rig.standing("longer")).startsWith("reserved: ");

    rig.submit("short", "time_limit: 30m");
    assertThat(rig.nodesOf("short")).containsExactly("n");
  }

  @Test
  void aJobThatJoinsItsLikeHasTheirReasonAndOneThatGoesAheadIsDecidedAtOnce() {
    Rig rig = Rig.withNode("{}", "cpu=4");
    rig.submit("running", "resources: {cpu: 2}, time_limit: 1h")
        .submit("wide", "resources: {cpu: 4}")
        .submit("first", "time_limit: 2h")
        .submit("second", "time_limit: 2h");
    assertThat(rig.standing("second")).startsWith("reserved").isEqualTo(rig.standing("first"));

    assertThat(rig.submit("urgent", "time_limit: 2h, priority: 1").standing("urgent"))
        .isEqualTo("running");
  }

  @Test
  void aLimitInPercentTellsUsersApartEvenIfTheyCameBeforeTheNodes() {
    Rig rig = new Rig("queues: {default: {user_max: 50%}}");
    rig.submitAs("ann", "many", "count: 4")
        .submitAs("bob", "few", "count: 4")
        .node("n", "cpu=4,memory=16Gi");
    rig.end("few", Termination.SUCCEEDED);

    assertThat(rig.attempts("many")).hasSize(2);
    assertThat(rig.attempts("few")).hasSize(2);
  }

  @Test
  void aWaveOfUnlikeClaimantsIsServedInOrderOverSeveralPasses() {
    Rig rig =
        Rig.withNode(
                "{preemption: {after: 1s}, queues: {owner: {guarantee: {cpu: 4000}, order: fifo}, guest: {}}}",
                "cpu=2000,memory=1Ti")
            .unaudited();
    rig.submit("guest", "queue: guest, count: 2000").after("2s");
    String unlike =
        IntStream.rangeClosed(1, 60)
            .mapToObj(
                size ->
                    "{name: j%d, command: [work], queue: owner, resources: {memory: %1$dMi}}"
                        .formatted(size))
            .collect(Collectors.joining(", "));
    rig.submitFile("ann", "jobs: [" + unlike + "]").after("1s");

    assertThat(rig.victims()).hasSize(51);
    assertThat(rig.standing("j51")).startsWith("preemption");
    assertThat(rig.why("j52").message())
        .contains("the search for tasks to preempt is still to come");
    assertThat(rig.after("1ms").victims()).hasSize(60);
  }

  @Test
  void theRoomOfAClaimThatLapsedCountsForTheNextClaimant() {
    Rig rig =
        Rig.withNode(
            "{preemption: {after: 10s}, queues: {owner: {guarantee: {cpu: 2}}, guest: {}}}",
            "cpu=1");
    rig.submit("old", "queue: guest");
    rig.submit("first", "queue: owner").submit("second", "queue: owner").after("10s");
    assertThat(rig.victims()).containsExactly("old");
    assertThat(rig.why("second").message()).contains("the rest is promised");

    assertThat(rig.cancel("first").why("second").message())
        .contains("tasks that are already stopping may free enough");
  }

  @Test
  void aSearchThatIsPutOffIsMadeLaterAndThenTheSchedulerSleeps() {
    Rig rig =
        Rig.withNode(
                "{preemption: {after: 1s}, queues: {owner: {guarantee: {cpu: 4000}}, guest: {guarantee: {cpu: 1}}, fixed: {preemptible: false}}}",
                "cpu=1500,memory=1Ti")
            .unaudited();
    rig.submit("guest", "queue: guest, count: 1400")
        .submit("fixed", "queue: fixed, count: 100, resources: {memory: 10Gi}")
        .after("2s");
    // Each lacks memory that no guest holds, which only a search can show.
    String hopeless =
        IntStream.range(100, 180)
            .mapToObj(
                size ->
                    "{name: j%d, command: [work], queue: owner, resources: {memory: %1$dGi}}"
                        .formatted(size))
            .collect(Collectors.joining(", "));
    rig.submitFile("ann", "jobs: [" + hopeless + ", {name: last, command: [work], queue: owner}]");

    assertThat(rig.after("1s").victims()).isEmpty();
    assertThat(rig.why("last").message())
        .contains("the search for tasks to preempt is still to come");
    assertThat(rig.after("10s").victims()).containsExactly("guest");
    assertThat(rig.obeyStops().after("1m").standing("last")).isEqualTo("running");
    assertThat(rig.scheduler.nextPass().orElse(Long.MAX_VALUE)).isGreaterThan(rig.now + 3_600_000);
  }

  /** Greedily, "a" takes x, so "b" takes p, which "c" needs. Without the reserved x, all fit. */
  @Test
  void aLargeGangThatPacksOnlyOnFewerNodesClaimsNothing() {
    Rig rig =
        new Rig("preemption: {rules: [defragmentation], after: 1s}")
            .unaudited()
            .node("x", "cpu=3,a=1", "is=x")
            .node("p", "cpu=5,a=1,b=1,c=1")
            .node("q", "cpu=16,b=4")
            .node("r", "cpu=30,c=10")
            .node("s", "d=600");
    rig.submit("onX", "node_selector: {is: x}, time_limit: 1h")
        .submit("onR", "resources: {cpu: 30}")
        .submit("allOfX", "node_selector: {is: x}, resources: {cpu: 3}")
        .submit(
            "gang",
            """
            gang: true, groups: {a: {resources: {cpu: 2, a: 1}}, b: {resources: {cpu: 4, b: 1}},
              c: {resources: {cpu: 3, c: 1}}, d: {count: 600, resources: {cpu: 0, d: 1}}}""");

    assertThat(rig.after("2s").standing("gang")).startsWith("fragmentation");
    assertThat(rig.victims()).isEmpty();
  }
}
