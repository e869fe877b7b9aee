package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.client.JobFilter;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.resource.Resources;
import org.junit.jupiter.api.Test;

class NodesTest extends Scheduling {
  @Test
  void aNodeIsMirroredAsItChanges() {
    node("n1", "cpu: 3500m, nvidia.com/gpu: 2, example.com/seat: 5", "zone: a", "");
    assertThat(mirrored("n1").resources())
        .isEqualTo(Resources.parse("cpu=3.5,memory=16Gi,gpu=2,pods=110,example.com/seat=5"));
    assertThat(mirrored("n1").labels()).containsEntry("zone", "a");

    plane.patch("/api/v1/nodes/n1", "spec: {unschedulable: true}");
    eventually(() -> assertThat(mirrored("n1").fault()).isEqualTo("cordoned"));
    waits(pod("p").spec("nodeSelector: {zone: a}").create(), "nodes_unavailable");

    plane.patch("/api/v1/nodes/n1", "metadata: {labels: {zone: b}}, spec: {unschedulable: false}");
    waits("p", "no_matching_node", "zone");
    plane.patch("/api/v1/nodes/n1", "metadata: {labels: {zone: a}}");
    assertThat(nodeOf("p")).isEqualTo("n1");

    plane.delete("/api/v1/nodes/n1");
    assertThat(ended("p").termination()).isEqualTo(Termination.NODE_LOST);
    assertThat(candor.nodes().all().value().items()).isEmpty();
  }

  @Test
  void otherSchedulersPodsTakeRoomAndPlacesUntilTheyEnd() {
    node("n1", "cpu: 4, nvidia.com/gpu: 2, pods: 3");
    pod("large").asks("cpu: 3").foreignOn("n1").create();
    pod("trainer").asks("nvidia.com/gpu: 1").foreignOn("n1").create();
    waits(pod("cores").asks("cpu: 2").create(), "resources", "2 CPUs");
    waits(pod("gpus").asks("nvidia.com/gpu: 2").create(), "resources", "2 GPUs");
    assertThat(mirrored("n1").used()).isEqualTo(Resources.parse("cpu=3,gpu=1,pods=2"));
    assertThat(usedBy("default")).isZero();
    WhyView why = candor.why(job("cores").id()).value();
    assertThat(why.outlook()).isNull();
    assertThat(why.notes()).singleElement().asString().contains("pods that are in no queue");

    kubelet.exit("large", 0, "Completed");
    kubelet.confirm("trainer");
    nodeOf("cores");
    nodeOf("gpus");
    nodeOf(pod("third").asks("").create());
    waits(pod("fourth").asks("").create(), "resources", "pods");
    assertThat(candor.why(job("fourth").id()).value().outlook())
        .isEqualTo(WhyView.Outlook.WAITING_HELPS);
    assertThat(candor.jobs(JobFilter.ALL).all().value().items()).hasSize(4);
  }

  @Test
  void aResizeThatTheKubeletRefusesTakesNoRoom() {
    node("n1", "cpu: 2");
    pod("grown").asks("cpu: 64").foreignOn("n1").create();
    kubelet.report("grown", "containerStatuses: [{name: main, resources: {requests: {cpu: 1}}}]");
    waits(pod("p").create(), "resources");

    kubelet.report(
        "grown", "conditions: [{type: PodResizePending, status: 'True', reason: Infeasible}]");
    assertThat(nodeOf("p")).isEqualTo("n1");
  }

  @Test
  void aPodHoldsADeviceThatItsNodeOffersOnlyLater() {
    node("n1", "cpu: 4");
    pod("early").asks("example.com/fpga: 1").spec("nodeName: n1").create();
    waits(pod("p").asks("example.com/fpga: 1").create(), "no_matching_node");

    plane.patch("/api/v1/nodes/n1/status", "status: {allocatable: {example.com/fpga: 1}}");
    waits("p", "resources", "example.com/fpga");
    kubelet.exit("early", 0, "Completed");
    assertThat(nodeOf("p")).isEqualTo("n1");
  }
}
