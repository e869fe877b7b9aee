package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.resource.Resources;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DevicesTest extends Scheduling {
  private static final String API = "/apis/resource.k8s.io/v1/";
  private static final String CLAIMS = API + "namespaces/default/resourceclaims";
  private static final String GPUS = "deviceClassName: gpu.nvidia.com";

  @BeforeEach
  void nodesWithGpus() {
    deviceClass(
        "gpu.nvidia.com",
        "device.driver == 'gpu.nvidia.com' && device.attributes['gpu.nvidia.com'].type == 'gpu'");
    slice("old", "n1", 1, "{name: gone, attributes: {type: {string: gpu}}}");
    slice(
        "new",
        "n1",
        2,
        "{name: g0, attributes: {type: {string: gpu}}}, {name: g1, attributes: {type: {string: gpu}}}, {name: part, attributes: {type: {string: mig}}}, {name: g2, attributes: {gpu.nvidia.com/type: {string: gpu}}}");
    node("n0", "cpu: 8");
    node("n1", "cpu: 16");
    eventually(
        () -> assertThat(mirrored("n1").resources().get("devices/gpu.nvidia.com")).isEqualTo(3));
  }

  @AfterEach
  void deleteClaims() {
    plane
        .get(CLAIMS)
        .path("items")
        .forEach(
            claim ->
                plane.patch(
                    CLAIMS + "/" + claim.at("/metadata/name").asString(),
                    "metadata: {finalizers: null}"));
    plane.delete(CLAIMS);
  }

  private void deviceClass(String name, String expression) {
    plane.create(
        API + "deviceclasses",
        "metadata: {name: %s}, spec: {selectors: [{cel: {expression: \"%s\"}}], config: [{opaque: {driver: gpu.nvidia.com, parameters: {mode: usual}}}]}"
            .formatted(name, expression));
  }

  private void slice(String name, String node, int generation, String devices) {
    plane.create(
        API + "resourceslices",
        "metadata: {name: %s}, spec: {driver: gpu.nvidia.com, nodeName: %s, pool: {name: %<s, generation: %d, resourceSliceCount: 1}, devices: [%s]}"
            .formatted(name, node, generation, devices));
  }

  private String claiming(String name, String request) {
    plane.create(
        CLAIMS,
        "metadata: {name: %s}, spec: {devices: {requests: [{name: r, %s}]}}"
            .formatted(name, request));
    return using(name, name);
  }

  private String using(String pod, String claim) {
    return pod(pod)
        .spec("resourceClaims: [{name: gpus, resourceClaimName: %s}]".formatted(claim))
        .create();
  }

  @Test
  void claimsGetDevicesOfTheirOwnWhichCountAsGpus() throws IOException {
    claiming("two", "exactly: {%s, count: 2}".formatted(GPUS));
    claiming("one", "exactly: {%s}".formatted(GPUS));

    assertThat(List.of("two", "one")).map(this::nodeOf).containsOnly("n1");
    assertThat(plane.get(CLAIMS).findValuesAsString("device"))
        .containsExactlyInAnyOrder("g0", "g1", "g2");
    JsonNode claim = plane.get(CLAIMS + "/two");
    assertThat(claim.at("/status/reservedFor/0/uid").asString()).isEqualTo(uid("two"));
    assertThat(claim.at("/status/allocation/devices/config/0").toString())
        .contains("FromClass", "usual");
    assertThat(claim.at("/metadata/finalizers").toString()).contains("delete-protection");

    restart();
    assertThat(nodeOf(using("sharer", "two"))).isEqualTo("n1");
    waits(claiming("more", "exactly: {%s}".formatted(GPUS)), "resources");
    waits(pod("by-plugin").asks("nvidia.com/gpu: 1").create(), "no_matching_node");
    assertThat(mirrored("n1").used().get(Resources.GPU)).isEqualTo(3_000);
  }

  @Test
  void aQueuesLimitOnGpusHoldsForClaims() {
    candor.applyConfig("queues: {default: {max: {gpu: 1}}}");

    nodeOf(claiming("one", "exactly: {%s}".formatted(GPUS)));

    waits(claiming("more", "exactly: {%s}".formatted(GPUS)), "queue_limit");
  }

  @Test
  void aPodThatCannotBeBoundGivesItsDevicesBack() {
    claiming("no-binding", "exactly: {%s, count: 3}".formatted(GPUS));
    ended("no-binding");
    candor.hold(job("no-binding").id());

    assertThat(nodeOf(claiming("next", "exactly: {%s, count: 3}".formatted(GPUS)))).isEqualTo("n1");
    assertThat(takeWarnings()).singleElement().asString().contains("could not be bound");
  }

  @Test
  void anythingMoreThanACountIsUnsupported() {
    deviceClass(
        "large", "device.capacity['gpu.nvidia.com'].memory.compareTo(quantity('40Gi')) >= 0");

    waits(
        claiming("all", "exactly: {%s, allocationMode: All}".formatted(GPUS)),
        "unsupported",
        "All");
    waits(
        claiming(
            "picky", "exactly: {%s, selectors: [{cel: {expression: 'true'}}]}".formatted(GPUS)),
        "unsupported",
        "selectors");
    waits(
        claiming("either", "firstAvailable: [{name: a, %s}]".formatted(GPUS)),
        "unsupported",
        "firstAvailable");
    waits(claiming("large", "exactly: {deviceClassName: large}"), "unsupported", "class large");
    waits(
        claiming("unknown", "exactly: {deviceClassName: tpu}"),
        "devices",
        "tpu, which does not exist");
  }
}
