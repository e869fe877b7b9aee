package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.kubernetes.mirror.Patience;
import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.Resources;
import dev.candor.model.task.TaskSignal;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SubmittedTasksTest extends WithTasks {
  @Test
  void aTaskFindsWhatItWouldOnAnAgentAndItsOutputOutlivesItsPod() throws IOException {
    submit(
        "look",
        "env: {MODE: $(HOME)}, resources: {cpu: 1.5, memory: 256Mi}, workdir: /bin",
        "echo $MODE $NVIDIA_VISIBLE_DEVICES $OMP_NUM_THREADS $CANDOR_TASK $PWD; dd if=/dev/zero of=/dev/shm/batch bs=1M count=100 2>/dev/null && echo fits; echo broken >&2; exit 3");

    AttemptView attempt = ended("look");
    assertThat(attempt.exitCode()).isEqualTo(3);
    assertThat(attempt.stderrTail()).contains("broken");
    assertThat(attempt.verdict()).isNotNull();
    String all = output("look");
    assertThat(all.lines()).containsExactlyInAnyOrder("$(HOME) void 2 0 /bin", "fits", "broken");

    restart();
    plane.delete(Plane.pod(attempt.pod()));
    eventually(() -> assertThat(plane.has(Plane.pod(attempt.pod()))).isFalse());
    assertThat(output("look")).isEqualTo(all);
  }

  @Test
  void outputIsWholeAcrossARestartAndTheKubeletsRotation() throws IOException {
    submit(
        "wordy",
        "",
        "echo ready; until [ -e /go ]; do sleep 0.2; done; seq 400000; until [ -e /end ]; do sleep 0.2; done; printf 'no line end'");
    awaitReady("wordy");
    String pod = podOf("wordy").replaceFirst(".*/", "");
    restart();
    awaitOutput("wordy", "ready\n");

    kubectl("exec", "-n", TASKS, pod, "--", "touch", "/go");
    String lines =
        "ready\n"
            + IntStream.rangeClosed(1, 400_000)
                .mapToObj(n -> n + "\n")
                .collect(Collectors.joining());
    eventually(() -> assertThat(output("wordy").length()).isEqualTo(lines.length()));
    eventually(
        () ->
            assertThat(kubectl("logs", "-n", TASKS, pod, "--limit-bytes=6"))
                .doesNotContain("ready"));
    kubectl("exec", "-n", TASKS, pod, "--", "touch", "/end");

    ended("wordy");
    assertThat(output("wordy").equals(lines + "no line end")).isTrue();
  }

  @Test
  void aStopReachesEveryProcessOnceAndTheOutputIsKept() {
    String saves =
        "sh -c 'trap \"echo saving; sleep 1; echo saved; exit\" TERM; echo ready; while sleep 0.1; do :; done' 2>/dev/null";
    candor.submit(
        "{name: bare, image: %s, command: [/bin/sleep, '600'], grace: 2m}"
            .formatted(IMAGE_WITHOUT_SHELL),
        null);
    submit("wrapped", "grace: 2m, warn: USR1, time_limit: 1h", saves + "; echo went on");
    submit(
        "trapping",
        "grace: 2m",
        "trap 'echo told' TERM; echo ready; sleep 600 & wait; sleep 1; exit 0");
    submit("deaf", "grace: 1s", "trap '' TERM; echo ready; sleep 600; sleep 600");
    List.of("wrapped", "trapping", "deaf").forEach(this::awaitReady);
    reaches(podOf("bare"), "Running");
    assertThatThrownBy(() -> candor.signal(job("bare").id(), TaskSignal.USR1, null))
        .hasMessageContaining("has no sh");

    List<String> all = List.of("bare", "wrapped", "trapping", "deaf");
    all.forEach(name -> candor.cancel(job(name).id()));

    assertThat(all)
        .map(this::ended)
        .extracting(AttemptView::termination)
        .containsOnly(Termination.CANCELLED);
    assertThat(all)
        .map(this::ended)
        .extracting(AttemptView::exitCode)
        .containsExactly(143, 143, 0, 137);
    assertThat(output("wrapped")).isEqualTo("ready\nsaving\nsaved\n");
    assertThat(output("trapping")).isEqualTo("ready\ntold\n");
  }

  @Test
  void aPreemptedTaskIsWarnedAndKeepsItsOutputAsDoesOneThatSomeoneEvicts() {
    candor.applyConfig(
        "{preemption: {rules: [priority], after: 0s}, queues: {default: {max_priority: 10}}}");
    String script =
        "trap 'echo warned' USR1; trap 'echo stopped; exit' TERM; echo ready; while :; do sleep 600 & wait; done";
    submit("low", "resources: {cpu: 8}, warn: USR1@1s, time_limit: 1h", script);
    awaitReady("low");

    submit("high", "resources: {cpu: 8}, priority: 10", script);

    assertThat(ended("low").termination()).isEqualTo(Termination.PREEMPTED);
    assertThat(ended("low").forJob()).isEqualTo(job("high").id());
    assertThat(output("low")).isEqualTo("ready\nwarned\nstopped\n");

    awaitReady("high");
    String pod = Plane.pod(podOf("high"));
    plane.create(
        pod + "/eviction",
        "apiVersion: policy/v1, kind: Eviction, metadata: {name: %s}"
            .formatted(pod.replaceFirst(".*/", "")));

    assertThat(ended("high").termination()).isEqualTo(Termination.DRAINED);
    eventually(() -> assertThat(plane.has(pod)).isFalse());
    awaitOutput("high", "ready\nstopped\n");
  }

  @Test
  void signalsAndTheWarningOfTheTimeLimitReachThoseThatHandleThem() throws IOException {
    String id =
        submit(
            "timed",
            "time_limit: 15s, warn: USR1@6s",
            "sh -c 'trap \"echo warned\" USR1; trap \"echo poked\" USR2; echo ready; while :; do sleep 600 & wait; done'; echo spared");
    awaitReady("timed");

    candor.signal(id, TaskSignal.USR2, null);
    awaitOutput("timed", "ready\npoked\nwarned\n");
    restart();

    assertThat(ended("timed").termination()).isEqualTo(Termination.TIMED_OUT);
    assertThat(output("timed")).isEqualTo("ready\npoked\nwarned\n");
  }

  @Test
  void aGangsMembersFindEachOtherByNameAndKeepTheirOutputWhenOneFails() {
    plane.send(
        plane.servers.adminToken(),
        "DELETE",
        "/api/v1/namespaces/" + TASKS + "/services/candor-tasks",
        "");
    submit(
        "pair",
        "gang: true, count: 2, resources: {cpu: 0.1}",
        """
        if [ $RANK = 0 ]; then nc -l -p $MASTER_PORT; sleep 600; fi
        until echo hello | nc -w 1 $MASTER_ADDR $MASTER_PORT 2>/dev/null; do sleep 0.5; done; sleep 1; exit 1""");

    awaitState("pair", JobState.FAILED);

    assertThat(attempts("pair"))
        .extracting(AttemptView::termination)
        .containsExactlyInAnyOrder(Termination.GANG_MEMBER_FAILED, Termination.FAILED);
    assertThat(output("pair")).isEqualTo("hello\n");
  }

  @Test
  void aTaskToleratesTheTaintsThatAreNamedAfterWhatItAsksFor() {
    offer("nvidia.com/gpu", 1);
    offer("example.com/FPGA", 1);
    plane.patch(
        NODE_PATH,
        "metadata: {labels: {tainted: now}}, spec: {taints: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}, {key: example.com/FPGA, effect: NoSchedule}]}");
    eventually(() -> assertThat(mirrored(NODE).labels()).containsKey("tainted"));

    submit("both", "resources: {gpu: 1, example.com/FPGA: 1}", "true");
    submit("neither", "", "true");

    awaitState("both", JobState.SUCCEEDED);
    assertThat(job("neither").waiting().reason()).isEqualTo(WaitReason.NO_MATCHING_NODE);
  }

  @Test
  void aRegistryHasABoundedTimeToComeBackAndWhatCanNeverStartFailsAtOnce() throws IOException {
    String task = "{name: %s, image: %s, command: ['true']}";
    candor.submit(task.formatted("misspelt", "nonesuch"), null);
    candor.submit(task.formatted("nobody", IMAGE_OF_UNKNOWN_USER), null);
    assertThat(List.of("misspelt", "nobody"))
        .map(this::ended)
        .extracting(AttemptView::termination)
        .containsOnly(Termination.LAUNCH_FAILED);

    List<String> images = List.of(node.freshImage(), node.freshImage());
    node.registryAway(true);
    candor.submit(task.formatted("patient", images.getFirst()), null);
    String pod = podOf("patient");
    eventually(
        () ->
            assertThat(plane.get(Plane.pod(pod)).at("/status/containerStatuses/0/state").toString())
                .contains("Pull"));
    node.registryAway(false);
    awaitState("patient", JobState.SUCCEEDED);
    assertThat(attempts("patient")).hasSize(1);

    patience = new Patience(Duration.ofSeconds(1), Duration.ZERO, Duration.ZERO);
    restart();
    node.registryAway(true);
    candor.submit(task.formatted("late", images.getLast()), null);
    assertThat(ended("late").termination()).isEqualTo(Termination.LAUNCH_FAILED);
  }

  @Test
  void theEndThatWasRotatedAwayWhileNoServerRanIsSaidToBeMissing() throws IOException {
    submit(
        "wordy",
        "scratch: true",
        "echo ready; until [ -e go ]; do sleep 0.2; done; seq 300000; until [ -e end ]; do sleep 0.2; done");
    awaitReady("wordy");
    String pod = podOf("wordy").replaceFirst(".*/", "");
    eventually(() -> assertThat(folder.resolve("data/pod-logs")).isNotEmptyDirectory());
    server.close();

    kubectl("exec", "-n", TASKS, pod, "--", "touch", "/candor-scratch/go");
    eventually(
        () ->
            assertThat(kubectl("logs", "-n", TASKS, pod, "--limit-bytes=6"))
                .doesNotContain("ready"));
    kubectl("exec", "-n", TASKS, pod, "--", "touch", "/candor-scratch/end");
    reaches(TASKS + "/" + pod, "Succeeded");
    start();

    ended("wordy");
    eventually(() -> assertThat(output("wordy")).startsWith("ready\n").contains("may be missing"));
  }

  @Test
  void aPodWhoseSandboxCannotBeMadeEndsAndHasNoOutput() throws IOException {
    patience = new Patience(Duration.ofSeconds(1), Duration.ZERO, Duration.ZERO);
    restart();

    submit("tiny", "resources: {memory: 1Mi}", "true");

    assertThat(ended("tiny").termination()).isEqualTo(Termination.LAUNCH_FAILED);
    assertThat(ended("tiny").message()).contains("sandbox");
    eventually(() -> assertThat(plane.has(Plane.pod(podOf("tiny")))).isFalse());
    assertThat(output("tiny")).isEmpty();
  }

  @Test
  void tasksWaitForTheQuotaOfTheirNamespace() {
    String quotas = "/api/v1/namespaces/" + TASKS + "/resourcequotas";
    plane.create(quotas, "metadata: {name: few}, spec: {hard: {pods: '2'}}");
    try {
      eventually(
          () ->
              assertThat(plane.get(quotas + "/few").at("/status/used/pods").asString(""))
                  .isEqualTo("0"));
      submit("four", "count: 4", "true");

      awaitState("four", JobState.SUCCEEDED);
      assertThat(attempts("four")).hasSize(4);
      assertThat(takeWarnings()).singleElement().asString().contains("wait for the quota");
    } finally {
      plane.delete(quotas);
    }
  }

  @Test
  void aQueueOfWholeNodesTakesOneThatRunsADaemon() {
    candor.applyConfig("queues: {default: {whole_nodes: true}}");
    plane.create(
        "/apis/apps/v1/namespaces/default/daemonsets",
        """
        metadata: {name: monitor},
        spec: {selector: {matchLabels: {app: monitor}}, template: {metadata: {labels: {app: monitor}},
          spec: {nodeName: %s, containers: [{name: main, image: %s, command: [sleep, '600'], resources: {requests: {cpu: 500m}}}]}}}
        """
            .formatted(NODE, IMAGE));
    eventually(() -> assertThat(mirrored(NODE).resources().get(Resources.CPU)).isEqualTo(7_500));

    submit("whole", "", "true");

    awaitState("whole", JobState.SUCCEEDED);
    assertThat(ended("whole").resources().get(Resources.CPU)).isEqualTo(7_500);
  }
}
