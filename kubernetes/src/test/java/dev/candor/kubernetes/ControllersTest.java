package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Claims, with the controllers that bind, make and release them. */
class ControllersTest extends OnKubelet {
  private static final String CLAIMS = "/api/v1/namespaces/default/persistentvolumeclaims";

  @Test
  void podsGetTheSmallestFreeVolumesOfAClassThatWaitsForThemAndRun() {
    plane.create(
        "/apis/storage.k8s.io/v1/storageclasses",
        "metadata: {name: local}, provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer");
    for (int size : List.of(1, 2, 3, 4)) {
      plane.create(
          "/api/v1/persistentvolumes",
          """
          metadata: {name: disk%d},
          spec: {storageClassName: local, capacity: {storage: %<dGi}, accessModes: [ReadWriteOnce], hostPath: {path: /run/disk%<d, type: DirectoryOrCreate}}"""
              .formatted(size));
    }
    eventually(
        () ->
            assertThat(plane.get("/api/v1/persistentvolumes").findValuesAsString("phase"))
                .containsOnly("Available"));
    Map<String, Integer> sizes = Map.of("one", 2, "two", 2, "huge", 9);
    sizes.forEach(
        (name, size) -> {
          plane.create(
              CLAIMS,
              "metadata: {name: %s}, spec: {storageClassName: local, accessModes: [ReadWriteOnce], resources: {requests: {storage: %dGi}}}"
                  .formatted(name, size));
          pod(name)
              .runs("touch /data/proof")
              .container("volumeMounts: [{name: data, mountPath: /data}]")
              .spec(
                  "volumes: [{name: data, persistentVolumeClaim: {claimName: %s}}]".formatted(name))
              .create();
        });

    reaches("one", "Succeeded");
    reaches("two", "Succeeded");
    waits("huge", "volumes", "no free volume");
    assertThat(plane.get(CLAIMS).findValuesAsString("volumeName"))
        .containsExactlyInAnyOrder("disk2", "disk3");
    assertThat(attempts("two")).hasSize(1);
  }

  @Test
  void aDeviceGoesFromOnePodsClaimToTheNext() {
    String api = "/apis/resource.k8s.io/v1/";
    plane.create(api + "deviceclasses", "metadata: {name: fpga}, spec: {}");
    plane.create(
        api + "resourceslices",
        "metadata: {name: fpgas}, spec: {driver: example.com, nodeName: %s, pool: {name: p, generation: 1, resourceSliceCount: 1}, devices: [{name: only}]}"
            .formatted(NODE));
    plane.create(
        api + "namespaces/default/resourceclaimtemplates",
        "metadata: {name: one}, spec: {spec: {devices: {requests: [{name: r, exactly: {deviceClassName: fpga}}]}}}");
    String claim = "resourceClaims: [{name: fpga, resourceClaimTemplateName: one}]";

    nodeOf(pod("first").spec(claim).create());
    waits(pod("second").spec(claim).create(), "resources", "devices/fpga");
    plane.delete(Plane.pod("first") + "?gracePeriodSeconds=0");

    nodeOf("second");
    eventually(
        () ->
            assertThat(
                    plane
                        .get(api + "namespaces/default/resourceclaims")
                        .findValuesAsString("device"))
                .containsExactly("only"));
    assertThat(attempts("second")).hasSize(1);
  }
}
