package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EndsTest extends Scheduling {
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
