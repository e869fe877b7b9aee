package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConstraintsTest extends Scheduling {
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
  private static final String HOST = "kubernetes.io/hostname";

  /** Packing would put everything on one node, so any other shows that a rule was obeyed. */
  @BeforeEach
  void addNodes() {
    node("a1", "cpu: 16", "zone: a, generation: '3'", "");
    node("a2", "cpu: 16", "zone: a, generation: '5'", "");
    node("b1", "cpu: 16", "zone: b", "");
  }

  private static String toNodes(String terms) {
    return "affinity: {nodeAffinity: {%s: {nodeSelectorTerms: [%s]}}}".formatted(REQUIRED, terms);
  }

  private static String toPods(String kind, String app, String topology, String more) {
    return "affinity: {%s: {%s: [{labelSelector: {matchLabels: {app: %s}}, topologyKey: %s, %s}]}}"
        .formatted(kind, REQUIRED, app, topology, more);
  }

  @Test
  void selectorsAndNodeAffinity() {
    Map<String, String> expected =
        Map.of(
            "nodeSelector: {zone: b}",
            "b1",
            toNodes("{matchExpressions: [{key: generation, operator: Gt, values: ['4']}]}"),
            "a2",
            toNodes("{matchExpressions: [{key: generation, operator: Lt, values: ['4']}]}"),
            "a1",
            toNodes("{matchExpressions: [{key: generation, operator: DoesNotExist}]}"),
            "b1",
            toNodes("{matchFields: [{key: metadata.name, operator: In, values: [a2]}]}"),
            "a2",
            toNodes(
                "{matchExpressions: [{key: zone, operator: In, values: [c]}]},"
                    + "{matchExpressions: [{key: zone, operator: NotIn, values: [a]}]}"),
            "b1");
    expected.forEach(
        (spec, node) ->
            assertThat(nodeOf(pod("p" + UUID.randomUUID()).spec(spec).create()))
                .as(spec)
                .isEqualTo(node));

    pod("nowhere").spec(toNodes("{matchExpressions: [{key: disk, operator: Exists}]}")).create();
    waits("nowhere", "no_matching_node", "its node affinity [disk] rules out 3 nodes");
  }

  @Test
  void taintsGatesAndWhatIsNotHandled() {
    node("kept", "cpu: 64", "", "taints: [{key: team, value: ml, effect: NoSchedule}]");
    String only = "nodeSelector: {%s: kept}".formatted(HOST);
    pod("stranger").spec(only).spec("tolerations: [{key: team, value: web}]").create();
    pod("gated").spec("schedulingGates: [{name: example.com/approval}]").create();
    pod("dynamic").spec("resourceClaims: [{name: fpga, resourceClaimName: mine}]").create();
    pod("disk").spec("volumes: [{name: raw, gcePersistentDisk: {pdName: one}}]").create();
    assertThat(
            nodeOf(pod("member").spec(only).spec("tolerations: [{key: team, value: ml}]").create()))
        .isEqualTo("kept");

    waits("stranger", "no_matching_node", "the taint team=ml:NoSchedule");
    waits("gated", "gated", "example.com/approval");
    assertThat(candor.why(job("gated").id()).value().outlook()).isNull();
    waits("dynamic", "devices", "default/mine does not exist");
    waits("disk", "unsupported", "its volume raw");

    plane.patch(Plane.pod("gated"), "spec: {schedulingGates: null, nodeSelector: {zone: b}}");
    assertThat(nodeOf("gated")).isEqualTo("b1");
    plane.patch("/api/v1/nodes/kept", "spec: {taints: null}");
    assertThat(nodeOf("stranger")).isEqualTo("kept");
  }

  @Test
  void hostPorts() {
    String port = "ports: [{containerPort: 80, hostPort: 8080, %s}]";
    pod("foreign").container(port.formatted("hostIP: 192.0.2.1")).foreignOn("a1").create();
    Stream.of("one", "two", "three")
        .forEach(name -> pod(name).container(port.formatted("")).create());
    assertThat(List.of(nodeOf("one"), nodeOf("two"))).containsExactlyInAnyOrder("a2", "b1");
    waits("three", "constraints", "its host port TCP/8080 rules out 3 nodes");
    nodeOf(pod("udp").container(port.formatted("protocol: UDP")).create());

    kubelet.confirm("foreign");
    assertThat(nodeOf("three")).isEqualTo("a1");
  }

  @Test
  void affinityAndAntiAffinityToPods() {
    String near =
        toPods("podAffinity", "db", "zone", "namespaceSelector: {matchLabels: {team: retail}}");
    pod("decoy").labels("app: db").foreignOn("a1").create();
    waits(pod("client").spec(near).create(), "constraints", "its affinity to pods [app in (db)]");
    pod("shop/db").labels("app: db").foreignOn("b1").create();
    assertThat(nodeOf("client")).isEqualTo("b1");

    for (String name : List.of("one", "two", "three")) {
      pod(name).labels("app: web").spec(toPods("podAntiAffinity", "web", "zone", "")).create();
    }
    assertThat(nodeOf("one").charAt(0)).isNotEqualTo(nodeOf("two").charAt(0));
    waits("three", "constraints", "anti-affinity to pods [app in (web)]");

    // It binds the pods that it selects too, though they have no rule of their own.
    pod("hermit").spec(toPods("podAntiAffinity", "noisy", HOST, "")).foreignOn("a1").create();
    pod("noisy").labels("app: noisy").spec("nodeSelector: {generation: '3'}").create();
    waits("noisy", "constraints", "another pod's anti-affinity");
  }

  @Test
  void topologySpread() {
    String spread =
        """
        topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule,
          labelSelector: {matchLabels: {app: web}}}]
        """;
    pod("foreign").asks("cpu: 14").labels("app: web").foreignOn("b1").create();
    List<String> names = IntStream.range(0, 7).mapToObj(number -> "web-" + number).toList();
    names.forEach(name -> pod(name).labels("app: web").spec(spread).create());

    // Zone b is full with three, so zone a may have four.
    assertThat(names.subList(0, 6))
        .map(name -> nodeOf(name).substring(0, 1))
        .containsExactlyInAnyOrder("a", "a", "a", "a", "b", "b");
    waits("web-6", "constraints", "its topology spread over zone");
  }

  @Test
  void volumes() {
    plane.create(
        "/apis/storage.k8s.io/v1/csinodes",
        "metadata: {name: b1}, spec: {drivers: [{name: disks.example.com, nodeID: b1, allocatable: {count: 1}}]}");
    String mount = "volumes: [{name: data, persistentVolumeClaim: {claimName: %s}}]";
    waits(pod("first").spec(mount.formatted("one")).create(), "volumes", "does not exist");
    claim("one");
    waits("first", "volumes", "default/one is not bound");
    bind("one");
    assertThat(nodeOf("first")).isEqualTo("b1");

    claim("two");
    bind("two");
    waits(pod("second").spec(mount.formatted("two")).create(), "resources", "disks.example.com");
  }

  @Test
  void aVolumesZoneUnderTheOldLabel() {
    String labels = "metadata: {labels: {%s}}";
    plane.patch("/api/v1/nodes/b1", labels.formatted("topology.kubernetes.io/zone: west"));
    node("b2", "cpu: 32", "zone: b, topology.kubernetes.io/region: north", "");
    claim("old");
    bind("old");
    plane.patch(
        "/api/v1/persistentvolumes/old",
        labels.formatted("failure-domain.beta.kubernetes.io/zone: east"));
    eventually(
        () ->
            assertThat(kubernetes)
                .extracting("clients.view.volumes.items")
                .asString()
                .contains("east"));
    pod("p").spec("volumes: [{name: data, persistentVolumeClaim: {claimName: old}}]").create();
    waits("p", "no_matching_node");

    plane.patch("/api/v1/nodes/b2", labels.formatted("topology.kubernetes.io/zone: east"));
    assertThat(nodeOf("p")).isEqualTo("b2");
  }

  private void claim(String name) {
    plane.create(
        "/api/v1/namespaces/default/persistentvolumeclaims",
        "metadata: {name: %s}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
            .formatted(name));
  }

  /** As Kubernetes' controller would, to a volume in zone b. */
  private void bind(String claim) {
    plane.create(
        "/api/v1/persistentvolumes",
        """
        metadata: {name: %s},
        spec: {
          accessModes: [ReadWriteOnce], capacity: {storage: 1Gi},
          csi: {driver: disks.example.com, volumeHandle: %s},
          nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [b]}]}]}}}
        """
            .formatted(claim, claim));
    plane.patch(
        "/api/v1/namespaces/default/persistentvolumeclaims/" + claim,
        "metadata: {annotations: {pv.kubernetes.io/bind-completed: 'yes'}}, spec: {volumeName: %s}"
            .formatted(claim));
  }
}
