package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.AttemptView;
import dev.candor.model.job.WaitReason;
import java.io.IOException;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class GangsTest extends Scheduling {
  private static final String YUNIKORN = "yunikorn.apache.org/";
  private static final String SPARK =
      """
      [{"name": "driver", "minMember": 1, "minResource": {"cpu": "1000m"}},
       {"name": "executor", "minMember": 2, "minResource": {"cpu": 2}}]
      """;

  private String member(String gang, int number) {
    return pod(gang + "-" + number)
        .labels("pod-group.scheduling.sigs.k8s.io/name: " + gang)
        .labels("pod-group.scheduling.sigs.k8s.io/min-available: '3'")
        .create();
  }

  private String driver(String parameters) {
    return pod("driver")
        .labels("applicationId: spark")
        .annotation(YUNIKORN + "task-group-name", "driver")
        .annotation(YUNIKORN + "task-groups", SPARK)
        .annotation(YUNIKORN + "schedulingPolicyParameters", parameters)
        .create();
  }

  private String executor(String name) {
    return pod(name)
        .asks("cpu: 2")
        .labels(YUNIKORN + "app-id: spark")
        .annotation(YUNIKORN + "task-group-name", "executor")
        .create();
  }

  @Test
  void gangsWhoseMembersArriveInTurnDoNotDeadlock() {
    node("n1", "cpu: 2");
    node("n2", "cpu: 2");
    for (int number = 0; number < 2; number++) {
      member("red", number);
      member("blue", number);
    }
    waits("red-0", "gang_incomplete", "needs 3 pods, and has 2");
    nodeOf(member("red", 2));
    member("blue", 2);
    List.of("blue-0", "blue-1", "blue-2").forEach(pod -> waits(pod, "resources"));

    List.of("red-0", "red-1").forEach(this::nodeOf);
    List.of("red-0", "red-1").forEach(pod -> kubelet.exit(pod, 0, "Completed"));
    List.of("blue-0", "blue-1", "blue-2").forEach(this::nodeOf);
    assertThat(attempts("blue").stream().map(AttemptView::startedAt).distinct()).hasSize(1);
  }

  @Test
  void kueuesAnnotationKeepsAGangAndItsLatePodsInOneRack() {
    node("a1", "cpu: 2", "rack: a", "");
    node("b1", "cpu: 2", "rack: b", "");
    IntFunction<String> member =
        number ->
            pod("rank-" + number)
                .asks("cpu: 2")
                .labels(
                    "pod-group.scheduling.sigs.k8s.io/name: mpi, pod-group.scheduling.sigs.k8s.io/min-available: '2'")
                .annotation("kueue.x-k8s.io/podset-required-topology", "rack")
                .create();
    waits(member.apply(0), "gang_incomplete");
    waits(member.apply(1), "no_matching_node", "in one rack, but no rack has room for more than 1");

    node("b2", "cpu: 2", "rack: b", "");
    assertThat(List.of(nodeOf("rank-0"), nodeOf("rank-1"))).containsExactlyInAnyOrder("b1", "b2");
    waits(member.apply(2), "resources", "it must join its other pods in rack b");
  }

  @Test
  void aPodGroupGivesTheSizeEvenIfItsKindIsInstalledLater() {
    node("n1", "cpu: 4");
    String label = "scheduling.x-k8s.io/pod-group: mpi";
    waits(pod("rank-0").labels(label).create(), "gang_incomplete", "its PodGroup does not exist");
    plane.create(
        "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
        """
        metadata: {name: podgroups.scheduling.x-k8s.io},
        spec: {
          group: scheduling.x-k8s.io, scope: Namespaced, names: {kind: PodGroup, plural: podgroups},
          versions: [{name: v1alpha1, served: true, storage: true,
            schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}
        """);
    eventually(
        () ->
            plane.create(
                "/apis/scheduling.x-k8s.io/v1alpha1/namespaces/default/podgroups",
                "apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {name: mpi}, spec: {minMember: 3}"));

    waits(pod("rank-1").labels(label).create(), "gang_incomplete", "needs 3 pods, and has 2");
    pod("rank-2").labels(label).create();
    List.of("rank-0", "rank-1", "rank-2").forEach(this::nodeOf);
  }

  @Test
  void aDriverStartsOnlyWithRoomForItsExecutorsWhichIsKeptEvenAcrossARestart() throws IOException {
    node("n1", "cpu: 5");
    nodeOf(pod("earlier").create());
    waits(driver("gangSchedulingStyle=Hard"), "resources");
    kubelet.exit("earlier", 0, "Completed");
    nodeOf("driver");
    waits(pod("other").create(), "reserved", "pods of its gang that are yet to come");
    assertThat(plane.get("/api/v1/pods").path("items")).as("no placeholders").hasSize(3);

    nodeOf(executor("first"));
    restart();
    waits(pod("another").create(), "reserved");
    nodeOf(executor("second"));
    waits("other", "resources");
    assertThat(job("spark").tasks().running()).isEqualTo(3);
  }

  @Test
  void keptRoomIsGivenUpAtTheTimeout() {
    node("n1", "cpu: 5");
    nodeOf(driver("placeholderTimeoutInSeconds=1"));
    nodeOf(pod("other").create());
    assertThat(job("other").startedAt()).isAfterOrEqualTo(job("spark").startedAt().plusSeconds(1));
  }

  @Test
  void aSoftGangGoesOneByOneOnceItHasLackedRoomUntilItsTimeout() {
    candor.applyConfig("queues: {default: {max: {cpu: 4}}}");
    node("n1", "cpu: 5");
    pod("foreign").foreignOn("n1").create();
    waits(driver("placeholderTimeoutInSeconds=1"), "queue_limit");
    eventually(
        () ->
            assertThat(job("spark").waitedSeconds().get(WaitReason.QUEUE_LIMIT))
                .isGreaterThan(1.2));
    assertThat(nodeNow("driver")).isEmpty();

    candor.applyConfig("queues: {default: }");
    nodeOf("driver");
    assertThat(job("spark").waitedSeconds().get(WaitReason.RESOURCES)).isGreaterThanOrEqualTo(1);
  }

  @Test
  void aDeclarationThatCannotBeReadIsNamed() {
    node("n1", "cpu: 4");
    pod("torn").annotation(YUNIKORN + "task-groups", "[{\"name\": ").create();
    pod("unit").annotation(YUNIKORN + "task-groups", SPARK.replace("1000m", "1 core")).create();
    waits("torn", "rejected", "task-groups annotation is not a JSON list");
    waits("unit", "rejected", "1 core", "is not a quantity");
  }

  /** A driver with no rule of its own, whose two workers have one about the pods of a role. */
  private String driverOf(String gang, String kind, String role) {
    String groups =
        """
        [{"name": "driver", "minMember": 1, "minResource": {"cpu": 1}},
         {"name": "worker", "minMember": 2, "minResource": {"cpu": 1}, "labels": {"role": "%s-worker"},
          "affinity": {"%s": {"requiredDuringSchedulingIgnoredDuringExecution": [
            {"labelSelector": {"matchLabels": {"role": "%s"}}, "topologyKey": "kubernetes.io/hostname"}]}}}]
        """
            .formatted(gang, kind, role);
    return pod(gang)
        .labels("applicationId: %s, role: %s-driver".formatted(gang, gang))
        .annotation(YUNIKORN + "task-group-name", "driver")
        .annotation(YUNIKORN + "task-groups", groups)
        .create();
  }

  @Test
  void aTaskGroupThatMustBeApartIsKeptRoomApart() {
    node("n1", "cpu: 4");
    waits(driverOf("apart", "podAntiAffinity", "apart-worker"), "constraints");
    node("n2", "cpu: 1");
    assertThat(nodeOf("apart")).isEqualTo("n1");
  }

  @Test
  void aTaskGroupMayFollowItsDriver() {
    node("n1", "cpu: 3");
    assertThat(nodeOf(driverOf("near", "podAffinity", "near-driver"))).isEqualTo("n1");
  }
}
