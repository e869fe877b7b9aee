package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.client.JobFilter;
import dev.candor.model.api.JobView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.TaskCounts;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PodsOnKubeletTest extends OnKubelet {
  @Test
  void theQueueComesFromALabelOrThePlacementRules() {
    String config =
        """
        placement: [{labels: {team: speech}, queue: lab.speech}, {queue: "{user}"}]
        queues: {default: , shop: {max: {cpu: 1}}, lab: {queues: {speech: , vision: }}%s}
        """;
    candor.applyConfig(config.formatted(""));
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
  void thePodsOfAnApplicationAreOneOpenJob() {
    nodeOf(pod("driver").labels("spark-app-selector: spark-1").create());
    nodeOf(pod("executor").asks("cpu: 2").labels("spark-app-selector: spark-1").create());
    waits(
        pod("huge").asks("cpu: 99").labels("spark-app-selector: spark-1").create(),
        "no_matching_node");
    nodeOf(pod("small").labels("spark-app-selector: spark-1").create());
    assertThat(job("spark-1").tasks()).isEqualTo(new TaskCounts(1, 3, 0, 0, 0));
    assertThat(job("spark-1").service()).isFalse();

    plane.delete(Plane.pod("huge"));
    List.of("executor", "small", "driver").forEach(this::tell);
    eventually(() -> assertThat(job("spark-1").state()).isEqualTo(JobState.SUCCEEDED));
    assertThat(job("spark-1").tasks()).isEqualTo(new TaskCounts(0, 0, 3, 0, 1));
    assertThat(usedBy("default")).isZero();
  }

  @Test
  void theReplicasOfADeploymentAreOneService() {
    String deployments = "/apis/apps/v1/namespaces/default/deployments";
    plane.create(
        deployments,
        """
        metadata: {name: web},
        spec: {replicas: 3, selector: {matchLabels: {app: web}}, template: {
          metadata: {labels: {app: web}},
          spec: {schedulerName: candor, terminationGracePeriodSeconds: 1, containers: [
            {name: main, image: "%s", command: [sleep, 1h], resources: {limits: {cpu: 4}}}]}}}
        """
            .formatted(IMAGE));
    eventually(
        () ->
            assertThat(plane.get(deployments + "/web").at("/status/readyReplicas").asInt(0))
                .isEqualTo(2));
    JobView web = only(candor.jobs(JobFilter.ALL), _ -> true);
    assertThat(web.name()).startsWith("web-");
    assertThat(web.service()).isTrue();
    assertThat(web.tasks()).isEqualTo(new TaskCounts(1, 2, 0, 0, 0));

    candor.cancel(web.id());
    eventually(
        () ->
            assertThat(
                    only(candor.jobs(JobFilter.ALL), job -> job.id().equals(web.id()))
                        .terminations())
                .isEqualTo(Map.of(Termination.CANCELLED, 2L)));
    // Their controller replaces them.
    eventually(
        () ->
            assertThat(only(candor.jobs(JobFilter.ALL), job -> !job.id().equals(web.id())).tasks())
                .isEqualTo(new TaskCounts(1, 2, 0, 0, 0)));
  }
}
