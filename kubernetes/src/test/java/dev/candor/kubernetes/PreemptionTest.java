package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.client.ReportFilter;
import dev.candor.model.attempt.Termination;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PreemptionTest extends Scheduling {
  private static final String BUDGETS = "/apis/policy/v1/namespaces/default/poddisruptionbudgets";
  private static final String WEBHOOKS =
      "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations";

  @BeforeEach
  void configure() {
    candor.applyConfig(
        """
        preemption: {rules: [guarantee, priority], after: 1s}
        queues: {default: , owners: {guarantee: {cpu: 2}}}
        """);
    node("n1", "cpu: 2");
  }

  private void run(Draft draft) {
    String name = draft.create();
    nodeOf(name);
    kubelet.report(name, "phase: Running, conditions: [{type: Ready, status: 'True'}]");
  }

  /** As the budget's controller would. */
  private void allow(int disruptions) {
    plane.patch(
        BUDGETS + "/db/status",
        "status: {observedGeneration: 1, disruptionsAllowed: %d}".formatted(disruptions));
  }

  @Test
  void victimsThatGoWhileNoServerRunsWerePreemptedAllTheSame() throws IOException {
    run(pod("gone"));
    run(pod("lingering").metadata("finalizers: [example.com/tracking]"));
    pod("owner").asks("cpu: 2").queue("owners").create();
    List.of("gone", "lingering").forEach(kubelet::awaitDeletion);
    server.close();

    kubelet.stop("gone");
    kubelet.exit("lingering", 143, "Error");
    // A later confirmation moves the time of the deletion past that of the exit.
    Instant later = Instant.now().plusSeconds(1);
    eventually(() -> assertThat(Instant.now()).isAfter(later));
    kubelet.confirm("lingering");
    start();
    plane.patch(Plane.pod("lingering"), "metadata: {finalizers: null}");

    nodeOf("owner");
    assertThat(Stream.of("gone", "lingering"))
        .map(name -> ended(name).termination())
        .containsOnly(Termination.PREEMPTED);
    assertThat(candor.preemptions(ReportFilter.ALL).all().value().items()).hasSize(2);
  }

  @Test
  void aTimeLimitThatFellDuringAFailedPreemptionStillHolds() {
    candor.applyConfig(
        "{preemption: {after: 0s}, queues: {default: {max_time_limit: 3s}, owners: {guarantee: {cpu: 2}}}}");
    plane.create(
        BUDGETS,
        "metadata: {name: db}, spec: {minAvailable: 1, selector: {matchLabels: {app: db}}}");
    allow(1);
    // While a webhook is broken, an eviction is neither granted nor refused.
    plane.create(
        WEBHOOKS,
        """
        metadata: {name: broken}, webhooks: [{name: broken.candor.test, sideEffects: None,
          admissionReviewVersions: [v1], clientConfig: {service: {namespace: default, name: none}},
          rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [pods/eviction]}]}]
        """);
    run(pod("db").labels("app: db").asks("cpu: 2"));
    Instant overdue = Instant.now().plusSeconds(3);
    String trial = "apiVersion: policy/v1, kind: Eviction, metadata: {name: db}";
    eventually(
        () ->
            assertThatThrownBy(() -> plane.create(Plane.pod("db") + "/eviction?dryRun=All", trial))
                .hasMessageContaining("broken.candor.test"));
    pod("owner").queue("owners").create();
    eventually(
        () -> assertThat(logLines()).anyMatch(line -> line.contains("could not be evicted")));
    eventually(() -> assertThat(Instant.now()).isAfter(overdue));

    allow(0);
    plane.delete(WEBHOOKS + "/broken");
    eventually(() -> assertThat(receiptOn("db")).isEqualTo(""));
    allow(1);

    kubelet.stop("db");
    assertThat(ended("db").termination()).isEqualTo(Termination.TIMED_OUT);
    assertThat(takeWarnings()).singleElement().asString().contains("broken.candor.test");
  }

  @Test
  void anEvictionThatTheApiServerFailsIsWarnedOf() {
    for (String name : List.of("one", "two")) {
      plane.create(
          BUDGETS,
          "metadata: {name: %s}, spec: {minAvailable: 1, selector: {matchLabels: {app: db}}}"
              .formatted(name));
    }
    run(pod("db").labels("app: db"));
    candor.cancel(job("db").id());

    eventually(
        () -> assertThat(logLines()).anyMatch(line -> line.contains("could not be evicted")));
    assertThat(takeWarnings()).singleElement().asString().contains("more than one");
  }
}
