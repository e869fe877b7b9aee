package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Termination;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class EndsOnKubeletTest extends OnKubelet {
  private record End(
      String pod, Termination termination, UnaryOperator<Draft> draft, Consumer<String> cause) {}

  private List<End> ends() {
    return List.of(
        new End("done", Termination.SUCCEEDED, pod -> pod, this::tell),
        new End("broken", Termination.FAILED, pod -> pod.onceTold("exit 137"), this::tell),
        new End(
            "greedy",
            Termination.OUT_OF_MEMORY,
            pod -> pod.asks("cpu: 1, memory: 32Mi").onceTold(GREEDY),
            this::tell),
        new End(
            "slow", Termination.TIMED_OUT, pod -> pod.spec("activeDeadlineSeconds: 2"), _ -> {}),
        new End(
            "refused",
            Termination.LAUNCH_FAILED,
            pod -> pod.spec("securityContext: {sysctls: [{name: net.core.somaxconn, value: '1'}]}"),
            _ -> {}),
        new End("deleted", Termination.REMOVED, pod -> pod, pod -> plane.delete(Plane.pod(pod))),
        new End("drained", Termination.DRAINED, pod -> pod, this::drain),
        new End("cut-off", Termination.NODE_LOST, pod -> pod, _ -> node.freezeKubelet(true)));
  }

  private void drain(String pod) {
    plane.create(
        Plane.pod(pod) + "/eviction",
        "apiVersion: policy/v1, kind: Eviction, metadata: {name: %s}".formatted(pod));
  }

  @Test
  void eachEndHasOneCauseInHistoryEventLogAndMetric() {
    ends().forEach(end -> end.draft().apply(pod(end.pod())).create());
    for (End end : ends()) {
      nodeOf(end.pod());
      String uid = uid(end.pod());
      String code = end.termination().code();
      end.cause().accept(end.pod());

      assertThat(ended(end.pod()).termination()).as(end.pod()).isEqualTo(end.termination());
      eventually(
          () ->
              assertThat(events(uid, "default"))
                  .anyMatch(event -> event.startsWith("Ended " + code + ": ")));
      String job = "job " + job(end.pod()).id() + " ";
      eventually(
          () ->
              assertThat(logLines())
                  .anyMatch(line -> line.startsWith(job) && line.contains("1 " + code)));
      assertThat(metrics())
          .contains(
              "candor_attempts_ended_total{queue=\"default\",termination=\"%s\"} 1.0"
                  .formatted(code));
    }
    assertThat(ended("broken").exitCode()).isEqualTo(137);
    assertThat(usedBy("default")).isZero();
    assertThat(takeWarnings()).singleElement().asString().startsWith("node " + NODE + " is down");

    // A pod that has outlived the silence of its node holds its room, and counts to its queue
    // again.
    node.freezeKubelet(false);
    eventually(() -> assertThat(usedBy("default")).isEqualTo(1_000));
  }

  @Test
  void aPodThatEndsEarlyLeavesNoTimerForItsTimeLimit() {
    candor.applyConfig("queues: {default: {max_time_limit: 30d}}");
    pod("brief").runs("true").create();
    ended("brief");
    assertThat(kubernetes).extracting("mirror.context.timers.empty").isEqualTo(true);
  }

  @Test
  void aPodIsEvictedAtTheTimeLimitOfItsQueue() {
    candor.applyConfig("queues: {default: {max_time_limit: 3s}}");
    pod("endless").create();
    assertThat(ended("endless").termination()).isEqualTo(Termination.TIMED_OUT);
    awaitGone("endless");
  }
}
