package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Termination;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SubmitTest extends Scheduling {
  private static final String PODS = "/api/v1/namespaces/" + TASKS + "/pods";

  private List<JsonNode> made(int count) {
    return eventually(
        () -> {
          List<JsonNode> pods = plane.get(PODS).path("items").valueStream().toList();
          assertThat(pods).hasSize(count);
          return pods;
        });
  }

  private static String nameOf(JsonNode pod) {
    return TASKS + "/" + pod.at("/metadata/name").asString();
  }

  @Test
  void aTaskWithAnImageIsAPodAndItsOutputIsThatPodsLog() throws IOException {
    node("n1", "cpu: 4, nvidia.com/gpu: 1");
    candor.submit(
        """
        name: train
        image: python:3.13
        command: [echo, $(HOME)]
        env: {MODE: fast}
        resources: {cpu: 1.5, memory: 1Gi, gpu: 1}
        time_limit: 1h
        """,
        null);
    JsonNode pod = made(1).getFirst();
    JsonNode container = pod.at("/spec/containers/0");
    assertThat(pod.at("/spec/nodeName").asString()).isEqualTo("n1");
    assertThat(pod.at("/spec/activeDeadlineSeconds").asInt()).isEqualTo(3_600);
    assertThat(container.path("image").asString()).isEqualTo("python:3.13");
    assertThat(container.path("command").toString()).isEqualTo("[\"echo\",\"$$(HOME)\"]");
    assertThat(container.path("env").toString())
        .contains("{\"name\":\"MODE\",\"value\":\"fast\"}", "CANDOR_TASK");
    assertThat(container.at("/resources/requests").toString())
        .isEqualTo("{\"cpu\":\"1500m\",\"memory\":\"1073741824\",\"nvidia.com/gpu\":\"1\"}");

    String output = "a line of output\n".repeat(20_000);
    kubelet.write(nameOf(pod), "task", output);
    restart();
    kubelet.exit(nameOf(pod), 0, "Completed");
    assertThat(ended("train").termination()).isEqualTo(Termination.SUCCEEDED);
    try (InputStream log = candor.logs(job("train").id(), 0, null, null, 0)) {
      assertThat(new String(log.readAllBytes(), StandardCharsets.UTF_8)).isEqualTo(output);
    }
    made(1);
    assertThat(mirrored("n1").used().isEmpty()).isTrue();
  }

  @Test
  void aLongLogTakesFewReadsWholeOrFromItsEnd() {
    node("n1", "cpu: 1");
    candor.submit("{name: wordy, image: none, command: [work]}", null);
    String pod = nameOf(made(1).getFirst());
    String output = "a line of output\n".repeat(300_000) + "the end\n";
    kubelet.write(pod, "task", output);
    kubelet.exit(pod, 0, "Completed");
    ended("wordy");
    String logs = "/v1/jobs/" + job("wordy").id() + "/logs?stream=stdout";

    assertThat(get(logs + "&tail=8")).isEqualTo("the end\n");
    assertThat(kubelet.logReads.getAndSet(0)).isEqualTo(2);
    assertThat(get(logs + "&tail=8&offset=" + (output.length() - 4))).isEqualTo("end\n");
    kubelet.logReads.set(0);
    assertThat(get(logs)).isEqualTo(output);
    assertThat(kubelet.logReads.get()).isLessThanOrEqualTo(3);
  }

  @Test
  void aRetryIsANewPodAndACancelEvictsIt() {
    node("n1", "cpu: 1");
    candor.submit("{name: flaky, image: none, command: [work], retries: 1, retry_delay: 0s}", null);
    String first = nameOf(made(1).getFirst());
    kubelet.report(
        first, "containerStatuses: [{name: task, state: {waiting: {reason: ImagePullBackOff}}}]");
    kubelet.awaitDeletion(first);
    kubelet.confirm(first);
    assertThat(ended("flaky").termination()).isEqualTo(Termination.LAUNCH_FAILED);

    String second = nameOf(made(1).getFirst());
    candor.cancel(job("flaky").id());
    kubelet.stop(second);
    eventually(
        () ->
            assertThat(attempts("flaky").getLast().termination()).isEqualTo(Termination.CANCELLED));

    candor.submit("{name: bare, command: [work]}", null);
    assertThat(job("bare").waiting().message()).contains("it has no image");
  }

  @Test
  void aResourceIsAskedForAsItsNodeSpellsIt() {
    node("n1", "cpu: 1, hugepages-2Mi: 1Gi, example.com/A100: 1");
    candor.submit(
        "{image: none, command: [work], resources: {hugepages-2Mi: 4Mi, example.com/A100: 1}}",
        null);

    assertThat(made(1).getFirst().at("/spec/containers/0/resources/limits").propertyNames())
        .containsExactlyInAnyOrder("hugepages-2Mi", "example.com/A100");
  }
}
