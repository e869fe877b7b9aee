package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Blame;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.task.TaskSignal;
import java.util.List;
import org.junit.jupiter.api.Test;

class SickNodeTest extends WithTasks {
  @Test
  void aDiskThatFillsUnderAnArrayCostsNoRetries() {
    String id = submit("sweep", "count: 300, retry_delay: 0s, resources: {cpu: 4}", "sleep 0.5");
    eventually(() -> assertThat(job("sweep").tasks().succeeded()).isPositive());

    node.fillDisk(true);

    eventually(() -> assertThat(job("sweep").tasks().running()).isZero());
    eventually(
        () -> assertThat(mirrored(NODE).fault()).isEqualTo("its kubelet reports DiskPressure"));
    assertThat(job("sweep").waiting().reason()).isEqualTo(WaitReason.NODES_UNAVAILABLE);
    assertThat(candor.why(id).value().outlook()).isEqualTo(WhyView.Outlook.NEEDS_OPERATOR);
    assertThat(job("sweep").tasks().failed()).isZero();
    assertThat(attempts("sweep")).noneMatch(AttemptView::spentRetry);
  }

  @Test
  void aTaskThatFillsTheDiskItselfIsToBlame() {
    submit(
        "hog",
        "resources: {memory: 512Mi}",
        "echo ready; sleep 2; dd if=/dev/zero of=/hoard bs=1M count=320 2>/dev/null; sleep 600");

    awaitState("hog", JobState.FAILED);

    assertThat(attempts("hog"))
        .singleElement()
        .satisfies(
            attempt -> {
              assertThat(attempt.termination()).isEqualTo(Termination.OUT_OF_DISK);
              assertThat(attempt.verdict().blame()).isEqualTo(Blame.JOB);
            });
    assertThat(output("hog")).isEqualTo("ready\n");
    // The kubelet reports pressure later than it evicts. Its answer to this brings that report,
    // which the next test would otherwise meet.
    offer("example.com/probe", 1);
  }

  @Test
  void noTaskIsReplacedWhileItsKubeletIsFrozen() {
    String script = "echo ready; sleep 600";
    submit("usual", "retry_delay: 0s", script);
    submit("stopping", "retry_delay: 0s, on_disconnect: stop", script);
    List<String> both = List.of("usual", "stopping");
    both.forEach(this::awaitReady);

    node.freezeKubelet(true);
    eventually(() -> assertThat(mirrored(NODE).fault()).contains("stopped reporting"));
    assertThat(both)
        .flatMap(this::attempts)
        .hasSize(2)
        .allMatch(attempt -> attempt.endedAt() == null);
    assertThatThrownBy(() -> candor.signal(job("usual").id(), TaskSignal.USR1, null))
        .hasMessageContaining("is silent");
    node.freezeKubelet(false);

    eventually(() -> assertThat(attempts("stopping")).hasSize(2));
    assertThat(ended("stopping").termination()).isEqualTo(Termination.NODE_LOST);
    assertThat(ended("stopping").exitCode()).isEqualTo(143);
    assertThat(attempts("usual")).singleElement().matches(attempt -> attempt.endedAt() == null);
    assertThat(takeWarnings()).singleElement().asString().contains("its tasks may still run");
  }

  @Test
  void aQuickRebootIsTheNodesFault() {
    submit("long", "retry_delay: 0s", "echo ready; [ $CANDOR_ATTEMPT = 2 ] || sleep 600");
    awaitReady("long");

    node.reboot();

    awaitState("long", JobState.SUCCEEDED);
    assertThat(ended("long").termination()).isEqualTo(Termination.NODE_LOST);
    assertThat(ended("long").verdict().blame()).isEqualTo(Blame.NODE);
    awaitOutput("long", "ready\n");
  }
}
