package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.client.JobFilter;
import dev.candor.kubernetes.mirror.Patience;
import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Missing;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.Inheritance;
import dev.candor.model.job.WaitReason;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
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
  void aLongLogOfAPodThatCandorDidNotMakeTakesFewReadsWholeOrFromItsEnd() {
    node("n1", "cpu: 1");
    String pod = pod(TASKS + "/wordy").create();
    nodeOf(pod);
    String output = "a line of output\n".repeat(300_000) + "the end\n";
    kubelet.write(pod, "main", output);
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
  void whatNoPodCanDoIsRefused() {
    node("n1", "cpu: 1");
    Map.of(
            "workdir: data",
            "give a path in the image",
            "output: /tmp/out",
            "cannot write to a file",
            "gang: true, count: 2, launcher: true",
            "the pod of another task",
            "resources: {devices/fpga: 1}",
            "only through a Kubernetes resource claim",
            "env: {NVIDIA_VISIBLE_DEVICES: all}",
            "the GPUs that it asks for")
        .forEach(
            (keys, words) ->
                assertThatThrownBy(
                        () ->
                            candor.submit(
                                "{image: none, command: [work], %s}".formatted(keys), null))
                    .hasMessageContaining(words));
    Inheritance fed = new Inheritance(null, null, null, null, true);
    assertThatThrownBy(() -> candor.submit("{image: none, command: [work]}", null, fed, "key"))
        .hasMessageContaining("cannot be given stdin");
    assertThat(candor.jobs(JobFilter.ALL).all().value().items()).isEmpty();

    candor.submit("{name: bare, command: [work]}", null);
    assertThat(job("bare").waiting().message()).contains("it has no image");
  }

  @Test
  void aTaskThatItsKubeletRefusesGoesElsewhereAndTheNodeRests() throws IOException {
    patience = new Patience(Duration.ofMinutes(1), Duration.ofMinutes(1), Duration.ofSeconds(2));
    restart();
    node("n1", "cpu: 1");
    candor.submit("{name: once, image: none, command: [work], once: true}", null);
    String first = nameOf(made(1).getFirst());

    kubelet.report(
        first,
        "phase: Failed, reason: Evicted, message: 'Pod was rejected: The node had condition: [DiskPressure]. '");

    assertThat(ended("once").missing()).isEqualTo(Missing.ADMISSION);
    assertThat(job("once").waiting().reason()).isEqualTo(WaitReason.NODES_UNAVAILABLE);
    assertThat(mirrored("n1").fault()).contains("DiskPressure");
    eventually(() -> assertThat(attempts("once")).hasSize(2));
  }

  @Test
  void aSilentNodesTasksRunElsewhereOnlyIfTheyMayRunTwiceOrAnAdminGivesItUp() throws IOException {
    node("n1", "cpu: 3");
    candor.submit("{name: single, image: none, command: [work], retry_delay: 0s}", null);
    candor.submit(
        "{name: twice, image: none, command: [work], retry_delay: 0s, on_disconnect: keep}", null);
    candor.submit("{name: unwanted, image: none, command: [work]}", null);
    made(3);
    node("n2", "cpu: 3");

    kubelet.setReady("n1", "Unknown");
    eventually(
        () ->
            assertThat(attempts("twice"))
                .extracting(AttemptView::node)
                .containsExactly("n1", "n2"));
    restart();
    candor.cancel(job("unwanted").id());

    assertThat(ended("unwanted").termination()).isEqualTo(Termination.CANCELLED);
    assertThat(attempts("single"))
        .extracting(AttemptView::termination)
        .containsExactly((Termination) null);
    assertThat(mirrored("n1").fault()).contains("candor remove n1");

    candor.removeNode("n1");

    eventually(
        () ->
            assertThat(attempts("single"))
                .extracting(AttemptView::node)
                .containsExactly("n1", "n2"));
    assertThat(ended("single").termination()).isEqualTo(Termination.NODE_LOST);
    assertThat(takeWarnings()).allMatch(line -> line.contains("n1"));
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
