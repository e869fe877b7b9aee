package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.attempt.Termination;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TopologyTest {
  private static final String GANG = "gang: true, resources: {cpu: 4}, time_limit: 1h, count: ";
  private static final String WITHIN = "topology: {within: rack}, " + GANG;

  private final Rig rig =
      new Rig(
          "{preemption: {after: 1s}, queues: {default: {guarantee: {cpu: 0}}, owner: {guarantee: {cpu: 16}}}}");

  TopologyTest() {
    for (String node : List.of("a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3")) {
      rig.node(node, "cpu=4", "rack=" + node.charAt(0));
    }
  }

  private Rig occupy(String node, String limit) {
    return rig.submit(
        node, "resources: {cpu: 4}, only_nodes: [%s], time_limit: %s".formatted(node, limit));
  }

  @Test
  void aGangWaitsForOneRackAndTheRackThatClearsFirstIsKeptForIt() {
    occupy("a1", "3h");
    occupy("b1", "1h");
    occupy("c1", "2h")
        .submit("gang", WITHIN + 3)
        .submit("long", "resources: {cpu: 4}, count: 5, time_limit: 9h");

    assertThat(rig.nodesOf("long")).containsExactlyInAnyOrder("a2", "a3", "c2", "c3");
    assertThat(rig.cancel("long").obeyStops().standing("gang"))
        .isEqualTo(
            "fragmentation: it needs room for 3 tasks with 4 CPUs each in one rack; there is room for 6, but no rack has room for more than 2");
    assertThat(rig.end("b1", Termination.SUCCEEDED).nodesOf("gang"))
        .containsExactlyInAnyOrder("b1", "b2", "b3");
  }

  @Test
  void oneThatNoRackCouldHoldSaysSoUnlessItOnlyPrefersOne() {
    rig.submit("large", WITHIN + 4)
        .submit("typo", "topology: {within: rak}, " + GANG + 2)
        .submit("easy", "topology: {prefer: rack}, " + GANG + 5);

    assertThat(rig.standing("large"))
        .isEqualTo(
            "no_matching_node: the gang needs room for 4 tasks with 4 CPUs each in one rack, but no rack has room for more than 3 even when empty");
    assertThat(rig.standing("typo"))
        .endsWith("its tasks must all be in one rak, but no node that it may use has that label");
    assertThat(racksOf("easy")).hasSize(2);
  }

  @Test
  void aPreferenceEndsAfterItsWaitEvenAcrossARestart() {
    List.of("a1", "b1", "c1").forEach(node -> occupy(node, "3h"));
    rig.submit("gang", "topology: {prefer: rack, wait: 10m}, " + GANG + 3)
        .after("5m")
        .restart("0s")
        .after("299s");

    assertThat(rig.standing("gang"))
        .startsWith("fragmentation")
        .contains("; it waits for room within one rack until ")
        .endsWith("(in 1s)");
    rig.after("1s");
    assertThat(racksOf("gang")).hasSize(2);
  }

  @Test
  void aClaimClearsTheOneRackThatLosesLeast() {
    occupy("a1", "9h").after("2h");
    occupy("b1", "9h");
    occupy("b2", "9h").after("10m");
    List.of("c1", "c2", "c3").forEach(node -> occupy(node, "9h"));

    rig.after("20m").submit("gang", "queue: owner, " + WITHIN + 3).after("1s");

    assertThat(rig.victims()).containsExactlyInAnyOrder("b1", "b2");
    rig.obeyStops();
    assertThat(racksOf("gang")).containsExactly('b');
  }

  @Test
  void gangsWithNoWishLeaveRacksWhole() {
    rig.submit("first", GANG + 2)
        .submit("second", GANG + 2)
        .submit("third", GANG + 2)
        .submit("whole", WITHIN + 3);

    assertThat(rig.standing("whole")).isEqualTo("running");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "topology: {within: rack}, ", "topology: {prefer: rack, wait: 0s}, "})
  void underALimitTheSmallestWholeNodesGoBeforeAnyRack(String wish) {
    rig.configure("queues: {default: {max: {cpu: 8}}}")
        .node("d1", "cpu=8", "rack=d")
        .node("d2", "cpu=8", "rack=d");

    assertThat(rig.submit("gang", wish + "exclusive: true, " + GANG + 2).standing("gang"))
        .isEqualTo("running");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      topology: {within: rack}                        | applies only to a gang
      gang: true, topology: {within: a, prefer: b}    | give one of
      gang: true, topology: {within: rack, wait: 1h}  | applies only with prefer
      gang: true, topology: rack                      | write it like within=rack
      """)
  void aWishThatMeansNothingIsRefused(String fields, String cause) {
    assertThatThrownBy(() -> rig.submit("job", fields)).hasMessageContaining(cause);
  }

  private Set<Character> racksOf(String job) {
    return rig.nodesOf(job).stream().map(node -> node.charAt(0)).collect(Collectors.toSet());
  }
}
