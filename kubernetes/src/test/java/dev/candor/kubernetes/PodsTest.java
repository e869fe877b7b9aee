package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.resource.Resources;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PodsTest extends Scheduling {
  @Test
  void aRequestFollowsTheRulesOfKubernetes() {
    node("n1", "cpu: 16, example.com/seat: 2");
    pod("parts")
        .asks("cpu: 1500m, memory: 1G, example.com/seat: 2")
        .spec(
            """
            runtimeClassName: sandbox,
            initContainers: [
              {name: early, image: none, resources: {requests: {cpu: 2, memory: 1Mi}}},
              {name: sidecar, image: none, restartPolicy: Always, resources: {requests: {cpu: 1, memory: 1Ki}}},
              {name: late, image: none, resources: {requests: {cpu: 1.75}}}]
            """)
        .create();
    pod("whole").asks("").spec("resources: {requests: {cpu: 3, memory: 1e9}}").create();

    // The peak of cpu is "late" beside the sidecar, and that of memory is the running pod.
    assertThat(job("parts").groups().getFirst().resources())
        .isEqualTo(Resources.parse("cpu=3,memory=1000001024,example.com/seat=2,pods=1"));
    assertThat(job("whole").groups().getFirst().resources())
        .isEqualTo(Resources.parse("cpu=3,memory=1000000000,pods=1"));
    nodeOf("parts");
    waits(pod("seat").asks("example.com/seat: 1").create(), "resources", "example.com/seat");
  }

  @Test
  void theQueueComesFromALabelOrThePlacementRules() {
    String config =
        """
        placement: [{labels: {team: speech}, queue: lab.speech}, {queue: "{user}"}]
        queues: {default: , shop: {max: {cpu: 1}}, lab: {queues: {speech: , vision: }}%s}
        """;
    candor.applyConfig(config.formatted(""));
    node("n1", "cpu: 16");
    pod("ours").queue("lab.vision").create();
    pod("canonical").labels("yunikorn.apache.org/queue: root.Lab.Vision").create();
    pod("annotated").annotation("yunikorn.apache.org/queue", "root.lab.speech").create();
    pod("older").labels("queue: root.lab.vision").create();
    pod("ruled").labels("team: speech").create();
    nodeOf(pod("shop/first").create());

    assertThat(Stream.of("ours", "canonical", "annotated", "older", "ruled", "first"))
        .map(name -> job(name).queue())
        .containsExactly(
            "lab.vision", "lab.vision", "lab.speech", "lab.vision", "lab.speech", "shop");
    assertThat(job("first").user()).isEqualTo("namespace/shop");
    waits(pod("shop/second").create(), "queue_limit", "shop");
    assertThat(condition("shop/second", "PodScheduled").path("reason").asString())
        .as("a word that autoscalers do not act on")
        .isEqualTo("SchedulingSkipped");

    waits(pod("early").queue("planned").create(), "rejected", "planned");
    candor.applyConfig(config.formatted(", planned: "));
    nodeOf("early");
  }

  @Test
  void aPriorityClassPutsAPodFirst() {
    waits(pod("older").create(), "no_matching_node", "Kubernetes has no nodes");
    pod("newer").spec("priorityClassName: urgent").create();
    assertThat(job("newer").priority()).isEqualTo(100);

    node("n1", "cpu: 1");
    nodeOf("newer");
    waits("older", "resources");
  }

  @Test
  void thePodsOfAnApplicationAreOneOpenJob() {
    node("n1", "cpu: 16");
    nodeOf(pod("driver").labels("spark-app-selector: spark-1").create());
    nodeOf(pod("executor").asks("cpu: 2").labels("spark-app-selector: spark-1").create());
    waits(
        pod("huge").asks("cpu: 99").labels("spark-app-selector: spark-1").create(),
        "no_matching_node");
    nodeOf(pod("small").labels("spark-app-selector: spark-1").create());
    assertThat(job("spark-1").tasks()).isEqualTo(new TaskCounts(1, 3, 0, 0, 0));
    assertThat(job("spark-1").service()).isFalse();

    plane.delete(Plane.pod("huge"));
    List.of("executor", "small", "driver").forEach(pod -> kubelet.exit(pod, 0, "Completed"));
    eventually(() -> assertThat(job("spark-1").state()).isEqualTo(JobState.SUCCEEDED));
    assertThat(job("spark-1").tasks()).isEqualTo(new TaskCounts(0, 0, 3, 0, 1));
    assertThat(usedBy("default")).isZero();
  }

  @Test
  void theReplicasOfADeploymentAreOneService() {
    node("n1", "cpu: 2");
    for (String name : List.of("web-a", "web-b", "web-c")) {
      pod(name)
          .restartsAlways()
          .metadata(
              "ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: u1, controller: true}]")
          .create();
    }
    waits("web-c", "resources");
    assertThat(job("web").service()).isTrue();

    candor.cancel(job("web").id());
    kubelet.stop("web-a");
    kubelet.stop("web-b");
    eventually(() -> assertThat(plane.has(Plane.pod("web-c"))).isFalse());
    eventually(
        () -> assertThat(job("web").terminations()).isEqualTo(Map.of(Termination.CANCELLED, 2L)));
  }
}
