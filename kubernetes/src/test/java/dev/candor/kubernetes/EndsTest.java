package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Termination;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EndsTest extends Scheduling {
  private record End(String pod, Termination termination, Consumer<String> cause) {}

  private List<End> ends() {
    return List.of(
        new End("done", Termination.SUCCEEDED, pod -> kubelet.exit(pod, 0, "Completed")),
        new End("broken", Termination.FAILED, pod -> kubelet.exit(pod, 137, "Error")),
        new End("greedy", Termination.OUT_OF_MEMORY, pod -> kubelet.exit(pod, 137, "OOMKilled")),
        new End(
            "slow",
            Termination.TIMED_OUT,
            pod -> kubelet.report(pod, "phase: Failed, reason: DeadlineExceeded")),
        new End(
            "refused",
            Termination.LAUNCH_FAILED,
            pod -> kubelet.report(pod, "phase: Failed, reason: OutOfcpu")),
        new End(
            "deleted",
            Termination.REMOVED,
            pod -> {
              plane.delete(Plane.pod(pod));
              kubelet.stop(pod);
            }),
        new End("drained", Termination.DRAINED, this::drain),
        new End("cut-off", Termination.NODE_LOST, _ -> kubelet.setReady("n1", "Unknown")));
  }

  private void drain(String pod) {
    plane.create(
        Plane.pod(pod) + "/eviction",
        "apiVersion: policy/v1, kind: Eviction, metadata: {name: %s}".formatted(pod));
    kubelet.stop(pod);
  }

  @Test
  void eachEndHasOneCauseInHistoryEventLogAndMetric() {
    node("n1", "cpu: 16");
    ends().forEach(end -> pod(end.pod()).create());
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
    assertThat(takeWarnings()).singleElement().asString().startsWith("node n1 is down");

    // A pod that has outlived the silence of its node holds its room, and counts to its queue
    // again.
    kubelet.setReady("n1", "True");
    eventually(() -> assertThat(usedBy("default")).isEqualTo(1_000));
  }

  @Test
  void aPodThatEndsEarlyLeavesNoTimerForItsTimeLimit() {
    candor.applyConfig("queues: {default: {max_time_limit: 30d}}");
    node("n1", "cpu: 1");
    nodeOf(pod("brief").create());
    kubelet.exit("brief", 0, "Completed");
    ended("brief");
    assertThat(kubernetes).extracting("mirror.context.timers.empty").isEqualTo(true);
  }

  @Test
  void aPodIsEvictedAtTheTimeLimitOfItsQueue() {
    candor.applyConfig("queues: {default: {max_time_limit: 1s}}");
    node("n1", "cpu: 1");
    nodeOf(pod("endless").create());
    kubelet.stop("endless");
    assertThat(ended("endless").termination()).isEqualTo(Termination.TIMED_OUT);
  }

  @Test
  void aKubeletsLastReportDoesNotHideTheCause() {
    String init = "initContainers: [{name: fetch, image: none}]";
    String fetched = "initContainerStatuses: [" + longAgo("fetch", 0, "Completed") + "], ";
    String unknown =
        "containerStatuses: [{name: main, state: {terminated: {exitCode: 137, reason: ContainerStatusUnknown}}}]";
    node("n1", "cpu: 8");
    Stream.of("pulling", "late").forEach(name -> nodeOf(pod(name).spec(init).create()));
    nodeOf(pod("crashing").restartsAlways().create());
    Stream.of("pressed", "unadmitted", "earlier").forEach(name -> nodeOf(pod(name).create()));

    for (String name : List.of("pulling", "crashing", "earlier")) {
      candor.cancel(job(name).id());
      kubelet.awaitDeletion(name);
    }
    String crashed = "phase: Failed, containerStatuses: [" + longAgo("main", 1, "Error") + "]";
    kubelet.report("pulling", "phase: Failed, " + fetched + unknown);
    kubelet.report("crashing", crashed);
    kubelet.report("earlier", crashed);
    kubelet.report("late", "phase: Failed, reason: DeadlineExceeded, " + fetched + unknown);
    kubelet.report("unadmitted", "phase: Failed, reason: UnexpectedAdmissionError, " + unknown);
    kubelet.report(
        "pressed",
        "phase: Failed, reason: Evicted, message: 'Pod was rejected: The node had condition: [DiskPressure].'");

    assertThat(Stream.of("pulling", "crashing", "earlier", "late", "unadmitted", "pressed"))
        .map(name -> ended(name).termination().code() + " " + ended(name).exitCode())
        .containsExactly(
            "cancelled null",
            "cancelled 1",
            "failed 1",
            "timed_out null",
            "launch_failed null",
            "launch_failed null");
    assertThat(ended("late").endedAt()).isAfter(ended("late").startedAt());
  }

  private static String longAgo(String container, int code, String reason) {
    return "{name: %s, state: {terminated: {exitCode: %d, reason: %s, finishedAt: '2020-01-01T00:00:00Z'}}}"
        .formatted(container, code, reason);
  }
}
