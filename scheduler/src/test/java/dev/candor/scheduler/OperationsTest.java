package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class OperationsTest {
  private final Rig rig =
      Rig.withNode("queues: {default: , small: {max_priority: 1, quantum: {cpu: 2}}}", "cpu=4");

  private Rig update(String job, String change) {
    return rig.step(s -> s.update(rig.id(job), JobChange.parse(change), "ann", false, rig.now));
  }

  @Test
  void anUpdatedJobKeepsItsAgeAndItsWait() {
    rig.submit("busy", "resources: {cpu: 4}")
        .submit("old", "resources: {cpu: 9}")
        .after("10s")
        .submit("young", "resources: {cpu: 4}");

    update("old", "resources: {cpu: 4}")
        .after("5s")
        .restart("0s")
        .end("busy", Termination.SUCCEEDED);

    assertThat(rig.standing("old")).isEqualTo("running");
    assertThat(rig.status("old").waited().seconds())
        .containsOnly(entry(WaitReason.NO_MATCHING_NODE, 10.0), entry(WaitReason.RESOURCES, 5.0));
  }

  @Test
  void aMovedJobTakesTheNewQueuesTermsAndShedsThemWhenItLeaves() {
    rig.submit("busy", "resources: {cpu: 4}").submit("a", "");

    assertThat(update("a", "queue: small").standing("a")).contains("it needs 2 CPUs");
    assertThat(rig.queue("small").waitingJobs()).isEqualTo(1);
    assertThatThrownBy(() -> update("a", "priority: 2")).hasMessageContaining("max_priority");
    assertThat(update("a", "queue: default").configure("{}").standing("a"))
        .contains("it needs 1 CPU,");
  }

  @Test
  void whatARunningJobAsksForCannotBeChanged() {
    rig.submit("a", "count: 9");

    assertThatThrownBy(() -> update("a", "resources: {cpu: 2}"))
        .hasMessageStartingWith("job 1 (a) runs 4 tasks");
  }

  @Test
  void aDrainsDeadlineEndsWhatIsLeftEvenAcrossARestart() {
    rig.submit("a", "count: 2")
        .step(s -> s.drain("n", Duration.ofMinutes(1), "ops", 0))
        .end("a", Termination.SUCCEEDED)
        .restart("10s");
    assertThat(rig.after("49s").victims()).isEmpty();

    rig.after("1s").obeyStops().node("m", "cpu=1");

    assertThat(rig.status("a").terminations())
        .containsOnly(entry(Termination.SUCCEEDED, 1L), entry(Termination.DRAINED, 1L));
    assertThat(rig.nodesOf("a")).containsExactly("m");
  }

  @Test
  void aNodeIsRemovedOnlyOnceItIsOutOfServiceAndEmpty() {
    Consumer<Scheduler> remove = s -> s.removeNode("n", "ops", 0);
    rig.submit("a", "resources: {cpu: 4}").node("m", "cpu=1");
    assertThatThrownBy(() -> rig.step(remove)).hasMessage("node n is up; drain it first");
    assertThatThrownBy(() -> rig.step(s -> s.drain("n", null, "ops", 0)).step(remove))
        .hasMessageStartingWith("node n still runs 1 task");

    rig.step(s -> s.nodeLost("n", "silent", 0)).step(remove).submit("b", "");

    assertThat(rig.standing("a")).startsWith("no_matching_node: ");
    assertThat(rig.nodesOf("b")).containsExactly("m");
  }

  @Test
  void aNodeThatTakesItselfOutOfServiceSaysWhy() {
    rig.step(s -> s.nodeFault("n", "its disk is full", 0)).submit("a", "");
    assertThat(rig.standing("a")).endsWith("n is draining (its disk is full)");

    assertThat(rig.step(s -> s.nodeFault("n", null, 0)).standing("a")).isEqualTo("running");
  }

  @Test
  void anImageNeedsANodeWithARuntime() {
    NodeSpec bare =
        new NodeSpec(
            "n",
            Resources.parse("cpu=4"),
            new TreeMap<>(),
            "n",
            new NodeAbilities(null, List.of()));
    rig.step(s -> s.nodeConnected(bare, 0)).submit("a", "image: 'python:3.13'");
    assertThat(rig.standing("a"))
        .isEqualTo(
            "no_matching_node: it has an image, and no node that it may use has a container runtime");

    assertThat(rig.node("m", "cpu=8").nodesOf("a")).containsExactly("m");
  }
}
