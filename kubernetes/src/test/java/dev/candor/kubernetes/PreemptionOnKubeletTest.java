package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.client.ReportFilter;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.ReceiptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.text.Json;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PreemptionOnKubeletTest extends OnKubelet {
  @BeforeEach
  void configure() {
    candor.applyConfig(
        """
        preemption: {rules: [guarantee, priority], after: 1s}
        queues: {default: , owners: {guarantee: {cpu: 8}}}
        """);
  }

  /** It asks for half of the node. */
  private Draft half(String name) {
    return pod(name).asks("cpu: 4");
  }

  private void run(Draft draft) {
    reaches(draft.create(), "Running");
  }

  private boolean isBeingDeleted(String pod) {
    return plane.get(Plane.pod(pod)).path("metadata").has("deletionTimestamp");
  }

  @Test
  void aVictimIsEvictedWithItsReceipt() {
    run(pod("guest").asks("cpu: 8").runs("trap 'exit 0' USR1; sleep 3600 & wait"));
    String uid = uid("guest");
    waits(pod("owner").queue("owners").create(), "preemption");
    eventually(() -> assertThat(isBeingDeleted("guest")).isTrue());

    assertThat(condition("guest", "DisruptionTarget").path("reason").asString())
        .isEqualTo("EvictionByEvictionAPI");
    assertThat(condition("guest", "candor.dev/Preempted").path("message").asString())
        .contains("job " + job("owner").id(), "lost");
    JsonNode onPod = Json.MAPPER.readTree(receiptOn("guest"));
    assertThat(onPod.path("for_job").asString()).isEqualTo(job("owner").id());
    assertThat(onPod.path("rule").asString()).isEqualTo("guarantee");
    assertThat(onPod.at("/lost/cpu").asDouble()).isGreaterThanOrEqualTo(8);
    assertThat(nodeNow("owner")).as("the room is in use until the victim has stopped").isEmpty();

    tell("guest");
    reaches("owner", "Running");
    assertThat(ended("guest").termination()).isEqualTo(Termination.PREEMPTED);
    ReceiptView stored = only(candor.preemptions(ReportFilter.ALL), _ -> true);
    assertThat(stored.forJob()).isEqualTo(job("owner").id());
    assertThat(stored.ranSeconds()).isGreaterThanOrEqualTo(onPod.path("ran_seconds").asDouble());
    eventually(
        () ->
            assertThat(events(uid, "default"))
                .anyMatch(event -> event.startsWith("Preempted preempted: ")));
    assertThat(metrics())
        .contains("candor_attempts_ended_total{queue=\"default\",termination=\"preempted\"} 1.0");
  }

  @Test
  void aDisruptionBudgetProtectsItsPodsUntilItAllowsOneToGo() {
    String budgets = "/apis/policy/v1/namespaces/default/poddisruptionbudgets";
    plane.create(
        budgets,
        "metadata: {name: db}, spec: {minAvailable: 1, selector: {matchLabels: {app: db}}}");
    run(half("plain"));
    run(half("db").labels("app: db"));
    half("first").queue("owners").create();
    awaitGone("plain"); // Though it loses more work.
    nodeOf("first");

    waits(half("second").queue("owners").create(), "resources");
    eventually(
        () ->
            assertThat(candor.why(job("second").id()).json())
                .contains("the disruption budget default/db"));
    assertThat(isBeingDeleted("db")).isFalse();
    plane.patch(budgets + "/db", "spec: {minAvailable: 0}");
    awaitGone("db");
    reaches("second", "Running");
  }

  @Test
  void aRefusedEvictionIsTakenBackAndAnotherVictimIsFound() {
    run(half("older"));
    run(half("no-eviction"));
    half("urgent").spec("priorityClassName: urgent").create();
    awaitGone("older");
    nodeOf("urgent");
    assertThat(ended("older").rule()).isEqualTo(PreemptionRule.PRIORITY);
    assertThat(takeWarnings())
        .singleElement()
        .asString()
        .contains("could not be evicted", "the test forbids it");

    eventually(() -> assertThat(receiptOn("no-eviction")).isEqualTo(""));
    plane.delete(Plane.pod("no-eviction"));
    assertThat(ended("no-eviction").termination()).isEqualTo(Termination.REMOVED);
  }

  @Test
  void aGangIsOneVictimAndAClassMayForgoPreemption() {
    for (String name : List.of("rank-0", "rank-1")) {
      half(name)
          .labels(
              "scheduling.x-k8s.io/pod-group: ranks, pod-group.scheduling.sigs.k8s.io/min-available: '2'")
          .create();
    }
    List.of("rank-0", "rank-1").forEach(name -> reaches(name, "Running"));
    waits(half("patient").spec("priorityClassName: patient").create(), "resources");
    half("owner").queue("owners").create();

    List.of("rank-0", "rank-1").forEach(this::awaitGone);
    List.of("owner", "patient").forEach(this::nodeOf);
    eventually(
        () ->
            assertThat(attempts("ranks"))
                .map(AttemptView::forJob)
                .containsExactly(job("owner").id(), job("owner").id()));
  }
}
