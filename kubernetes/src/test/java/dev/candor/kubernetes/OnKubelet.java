package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.testkit.PrivateNode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import tools.jackson.databind.JsonNode;

/** A test on one real node, with Kubernetes' own controllers. */
@Tag("kubelet")
abstract class OnKubelet extends WithServer {
  static final String NODE = PrivateNode.NAME;
  static final String NODE_PATH = "/api/v1/nodes/" + NODE;
  static final String IMAGE = PrivateNode.IMAGE;
  static final String IMAGE_OF_UNKNOWN_USER = PrivateNode.IMAGE_OF_UNKNOWN_USER;
  static final String IMAGE_WITHOUT_SHELL = PrivateNode.IMAGE_WITHOUT_SHELL;

  /** A script that takes 64 MiB. */
  static final String GREEDY = "exec dd if=/dev/zero of=/dev/null bs=64M";

  PrivateNode node;

  @Override
  final Plane emptyCluster() throws Exception {
    plane = Plane.sharedWithNode();
    node = plane.servers.node();
    node.freezeKubelet(false);
    node.fillDisk(false);
    node.registryAway(false);
    for (String kind :
        List.of(
            "batch/v1/%s/jobs",
            "apps/v1/%s/deployments", "apps/v1/%s/replicasets", "apps/v1/%s/daemonsets")) {
      plane.delete(
          "/apis/" + kind.formatted("namespaces/default") + "?propagationPolicy=Background");
    }
    eventually(this::withoutPods);
    eventually(() -> assertThat(plane.has(NODE_PATH)).as("the node has registered").isTrue());
    for (String resource : plane.get(NODE_PATH).at("/status/capacity").propertyNames()) {
      if (resource.contains("/")) {
        plane.patch(
            NODE_PATH + "/status",
            "status: {capacity: {%s: null}, allocatable: {%<s: null}}".formatted(resource));
      }
    }
    awaitNode("Ready", "True");
    awaitNode("DiskPressure", "False");
    plane.patch(NODE_PATH, "spec: {unschedulable: null, taints: null}");
    return plane;
  }

  private Plane withoutPods() {
    plane.clear();
    for (String namespace : Plane.NAMESPACES) {
      assertThat(plane.get("/api/v1/namespaces/" + namespace + "/pods").path("items")).isEmpty();
    }
    return plane;
  }

  @BeforeEach
  final void awaitMirror() {
    eventually(() -> mirrored(NODE));
  }

  /** Waits until the node's condition has that status. */
  void awaitNode(String condition, String status) {
    eventually(
        () ->
            assertThat(plane.get(NODE_PATH).at("/status/conditions"))
                .filteredOn(each -> each.path("type").asString().equals(condition))
                .extracting(each -> each.path("status").asString())
                .as(condition)
                .containsExactly(status));
  }

  /** Advertises an extended resource, and returns once the kubelet has made it allocatable. */
  void offer(String resource, int count) {
    plane.patch(NODE_PATH + "/status", "status: {capacity: {%s: '%d'}}".formatted(resource, count));
    eventually(
        () ->
            assertThat(plane.get(NODE_PATH).at("/status/allocatable").path(resource).asString(""))
                .isEqualTo(Integer.toString(count)));
  }

  /** Waits until the pod is in that phase, and gives its status. */
  JsonNode reaches(String pod, String phase) {
    return eventually(
        () -> {
          JsonNode status = plane.get(Plane.pod(pod)).path("status");
          assertThat(status.path("phase").asString()).as("%s: %s", pod, status).isEqualTo(phase);
          return status;
        });
  }

  /** Has the container of a {@link Draft} stop waiting, and go on. */
  void tell(String pod) {
    String container = reaches(pod, "Running").at("/containerStatuses/0/containerID").asString();
    node.inside(
        "ctr",
        "--namespace=k8s.io",
        "tasks",
        "kill",
        "--signal=USR1",
        container.replace("containerd://", ""));
  }

  void awaitGone(String pod) {
    eventually(() -> assertThat(plane.has(Plane.pod(pod))).as("%s is there", pod).isFalse());
  }

  /** Its failure is that of an assertion, so {@link #eventually} tries again. */
  String kubectl(String... arguments) {
    try {
      return plane.servers.kubectl(arguments);
    } catch (IOException failure) {
      throw new AssertionError(failure);
    }
  }
}
