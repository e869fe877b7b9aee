package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Left to itself, Candor would fill the smallest node first. */
class PreferencesTest extends Scheduling {
  private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

  @BeforeEach
  void zones() {
    node("a", "cpu: 4", "zone: a", "");
    node("b", "cpu: 5", "zone: b, disk: ssd", "");
    node("c", "cpu: 6", "zone: c", "");
  }

  private List<String> nodesOf(String name, int count, UnaryOperator<Draft> wishes) {
    List<String> pods =
        IntStream.range(0, count)
            .mapToObj(i -> wishes.apply(pod(name + i).labels("app: " + name)).create())
            .toList();
    return pods.stream().map(this::nodeOf).toList();
  }

  private static String toPods(String kind, String app) {
    return "affinity: {%s: {%s: [{weight: 1, podAffinityTerm: {topologyKey: zone, labelSelector: {matchLabels: {app: %s}}}}]}}"
        .formatted(kind, PREFERRED, app);
  }

  @Test
  void nodeAffinityIsFollowedByWeightWhileThereIsRoom() {
    String affinity =
        """
        affinity: {nodeAffinity: {%s: [
          {weight: 10, preference: {matchExpressions: [{key: disk, operator: Exists}]}},
          {weight: 90, preference: {matchExpressions: [{key: zone, operator: In, values: [c]}]}}]}}"""
            .formatted(PREFERRED);

    assertThat(nodesOf("p", 3, pod -> pod.asks("cpu: 4").spec(affinity)))
        .containsExactly("c", "b", "a");
  }

  @Test
  void podsKeepApartOrTogetherAsTheyPreferAndNoneWaitsForThat() {
    assertThat(nodesOf("web", 4, pod -> pod.spec(toPods("podAntiAffinity", "web"))))
        .containsExactly("a", "b", "c", "a");

    pod("db").labels("app: db").foreignOn("c").create();
    assertThat(nodesOf("cache", 2, pod -> pod.asks("cpu: 3").spec(toPods("podAffinity", "db"))))
        .containsExactly("c", "b");
  }

  @Test
  void aGangIsSpreadWhereItCanBe() {
    String spread =
        "topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: w}}}]";
    String gang =
        "pod-group.scheduling.sigs.k8s.io/name: g, pod-group.scheduling.sigs.k8s.io/min-available: '6'";
    node("nowhere", "cpu: 2");

    assertThat(nodesOf("w", 6, pod -> pod.labels(gang).spec(spread)))
        .containsExactlyInAnyOrder("a", "a", "b", "b", "c", "c");
  }

  @Test
  void aNodeThatPrefersNoPodsIsTakenLastButByThoseThatTolerateIt() {
    node("shy", "cpu: 3", "", "taints: [{key: spare, effect: PreferNoSchedule}]");

    assertThat(
            nodesOf(
                "small",
                1,
                pod -> pod.asks("cpu: 500m").spec("tolerations: [{key: spare, operator: Exists}]")))
        .containsExactly("shy");
    assertThat(nodesOf("p", 6, pod -> pod.asks("cpu: 2500m")))
        .containsExactly("a", "b", "b", "c", "c", "shy");
  }
}
