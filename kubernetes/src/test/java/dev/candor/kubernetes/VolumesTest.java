package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.kubernetes.mirror.Patience;
import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The test plays a provisioner for nodes in several zones. */
class VolumesTest extends Scheduling {
  private static final String CLAIMS = "/api/v1/namespaces/default/persistentvolumeclaims";
  private static final String SELECTED = "volume.kubernetes.io/selected-node";

  @BeforeEach
  void zones() {
    node("a", "cpu: 1", "zone: a", "");
    node("b", "cpu: 2", "zone: b", "");
    node("c", "cpu: 3", "zone: c", "");
    plane.create(
        "/apis/storage.k8s.io/v1/storageclasses",
        """
        metadata: {name: disks}, provisioner: disks.example.com, volumeBindingMode: WaitForFirstConsumer,
        allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [b, c]}]}]""");
  }

  private Draft withClaim(String name) {
    plane.create(
        CLAIMS,
        "metadata: {name: %s}, spec: {storageClassName: disks, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
            .formatted(name));
    return pod(name)
        .spec("volumes: [{name: data, persistentVolumeClaim: {claimName: %s}}]".formatted(name));
  }

  private String selected(String claim) {
    return eventually(
        () ->
            assertThat(
                    plane
                        .get(CLAIMS + "/" + claim)
                        .at("/metadata/annotations")
                        .path(SELECTED)
                        .asString(""))
                .isNotEmpty()
                .actual());
  }

  private void provision(String claim) {
    plane.create(
        "/api/v1/persistentvolumes",
        """
        metadata: {name: for-%s},
        spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], csi: {driver: disks.example.com, volumeHandle: h},
          nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [%s]}]}]}}}"""
            .formatted(claim, selected(claim)));
    plane.patch(
        CLAIMS + "/" + claim,
        "metadata: {annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {volumeName: for-%s}"
            .formatted(claim));
  }

  private void giveUp(String claim) {
    plane.patch(CLAIMS + "/" + claim, "metadata: {annotations: {%s: null}}".formatted(SELECTED));
  }

  @Test
  void aPodIsBoundOnceItsVolumeIsProvisionedForItsNodeEvenAcrossARestart() throws IOException {
    withClaim("db").create();

    assertThat(selected("db")).isEqualTo("b");
    eventually(
        () ->
            assertThat(events(uid("db"), "default"))
                .contains(
                    "Preparing has room on b, and waits for a volume for its claim default/db"));
    restart();
    assertThat(nodeNow("db")).isEmpty();
    assertThat(usedBy("default")).isEqualTo(1_000);
    provision("db");

    assertThat(nodeOf("db")).isEqualTo("b");
    assertThat(attempts("db")).hasSize(1);
  }

  @Test
  void whenTheProvisionerGivesUpAnotherNodeIsTried() {
    withClaim("db").create();
    selected("db");

    giveUp("db");

    assertThat(ended("db").message()).contains("gave back its room on b", "could not provision");
    provision("db");
    assertThat(nodeOf("db")).isEqualTo("c");
  }

  @Test
  void noMemberOfAGangIsBoundWhenAnotherLosesItsNode() {
    String gang =
        "pod-group.scheduling.sigs.k8s.io/name: pair, pod-group.scheduling.sigs.k8s.io/min-available: '2'";
    withClaim("db").labels(gang).create();
    pod("app").labels(gang).spec("nodeSelector: {zone: a}").create();

    plane.delete("/api/v1/nodes/" + selected("db"));

    eventually(
        () ->
            assertThat(attempts("pair"))
                .extracting(AttemptView::termination)
                .containsExactly(Termination.LAUNCH_FAILED, Termination.LAUNCH_FAILED));
    waits("app", "gang_incomplete");
  }

  @Test
  void aGangGivesAllItsRoomBackWhileAVolumeTakesTooLongAndThenStartsAsOne() throws IOException {
    patience = new Patience(Duration.ZERO, Duration.ofSeconds(2), Duration.ZERO);
    restart();
    String gang =
        "pod-group.scheduling.sigs.k8s.io/name: pair, pod-group.scheduling.sigs.k8s.io/min-available: '2'";
    withClaim("db").labels(gang).create();
    pod("app").labels(gang).create();

    assertThat(ended("pair").message()).contains("it waited 2s for a volume");
    waits("db", "volumes", "waits for disks.example.com to provision its volume for node");
    waits("app", "gang_incomplete", "1 that cannot start yet");
    assertThat(usedBy("default")).isZero();

    provision("db");

    assertThat(nodeOf("db")).isEqualTo(selected("db"));
    nodeOf("app");
    assertThat(attempts("pair"))
        .extracting(AttemptView::termination)
        .containsExactly(Termination.LAUNCH_FAILED, Termination.LAUNCH_FAILED, null, null);
  }
}
