package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.resource.Resources;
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
  void aPriorityClassPutsAPodFirst() {
    waits(pod("older").create(), "no_matching_node", "Kubernetes has no nodes");
    pod("newer").spec("priorityClassName: urgent").create();
    assertThat(job("newer").priority()).isEqualTo(100);

    node("n1", "cpu: 1");
    nodeOf("newer");
    waits("older", "resources");
  }
}
