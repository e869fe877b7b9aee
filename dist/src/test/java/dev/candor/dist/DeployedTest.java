package dev.candor.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.text.Json;
import dev.candor.testkit.PrivateKubernetes;
import dev.candor.testkit.PrivateNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The archive, the Dockerfile and the manifests as they are shipped, on a real node. */
class DeployedTest {
  private static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
  private static final String IMAGE = "candor:test";
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  @TempDir Path manifests;
  private PrivateKubernetes cluster;

  @Test
  void theServerSchedulesTheClusterThatItRunsIn() throws Exception {
    cluster = PrivateKubernetes.startWithNode();
    deploy();
    eventually(() -> assertThat(candor("nodes")).contains(PrivateNode.NAME));
    inServer(
        "sh",
        "-c",
        "echo '{preemption: {after: 1s}, queues: {default: , owners: {guarantee: {cpu: 5}}}}' >/tmp/c.yaml");
    candor("config", "apply", "/tmp/c.yaml");

    kubectl("create", "-f", resource("workloads.yaml"));
    await("job/indexed", "{.status.completedIndexes}", "0-2");
    await("deployment/web", "{.status.readyReplicas}", "2");
    await("job/ranks", "{.status.ready}", "2");
    assertThat(job("indexed").path("state").asString()).isEqualTo("succeeded");
    assertThat(job("web-").path("service").asBoolean()).isTrue();

    JsonNode receipt = preemptTheGang();
    await("deployment/web", "{.status.readyReplicas}", "2");

    // Its store outlives its pod.
    kubectl("--namespace=candor", "delete", "pod", "candor-0");
    eventually(() -> assertReceipts(receipt));
    assertThat(kubectl("--namespace=candor", "logs", "candor-0")).doesNotContain("WARN", "ERROR");
  }

  private void deploy() throws IOException {
    PrivateNode node = cluster.node();
    node.inside("mount", "-o", "remount,size=1g", "/var/lib/node");
    node.inside(
        "bash", resource("build-image"), System.getProperty("java.home"), CHECKOUT.toString());
    node.inside("publish", "candor", IMAGE);
    node.inside(
        "start",
        "kube-scheduler",
        "--kubeconfig=kubeconfig",
        "--leader-elect=false",
        "--secure-port=0");
    node.inside("mkdir", "/var/lib/volume");
    kubectl("create", "-f", resource("volume.yaml"));

    try (Stream<Path> shipped = Files.list(CHECKOUT.resolve("deploy/kubernetes"))) {
      for (Path file : shipped.toList()) {
        Files.writeString(
            manifests.resolve(file.getFileName()),
            Files.readString(file).replace("image: candor\n", "image: " + IMAGE + "\n"));
      }
    }
    assertThat(kubectl("apply", "-f", manifests.toString())).doesNotContain("Warning");
  }

  /** Returns the receipt that one of its pods bore. */
  private JsonNode preemptTheGang() {
    String gang = job("ranks").path("id").asString();
    List<String> members =
        kubectl("get", "pods", "--selector=job-name=ranks", "--output=name").lines().toList();
    kubectl("create", "-f", resource("owner.yaml"));
    members.forEach(
        member ->
            await(
                member,
                "{.status.conditions[?(@.type=='DisruptionTarget')].reason}",
                "EvictionByEvictionAPI"));

    JsonNode receipt =
        Json.MAPPER.readTree(
            field(members.getFirst(), "{.metadata.annotations.candor\\.dev/receipt}"));
    assertThat(receipt.path("job").asString()).isEqualTo(gang);
    assertThat(receipt.path("for_job")).isEqualTo(job("owner").path("id"));
    assertThat(receipt.path("rule").asString()).isEqualTo("guarantee");
    assertThat(field("pod/owner", "{.spec.nodeName}"))
        .as("its node, while the gang runs")
        .isEmpty();

    members.forEach(member -> kubectl("exec", member, "--", "touch", "/read"));
    await("pod/owner", "{.status.phase}", "Running");
    assertReceipts(receipt);
    return receipt;
  }

  private void assertReceipts(JsonNode onPod) {
    assertThat(Json.MAPPER.readTree(candor("preemptions", "--json")).path("items"))
        .hasSize(2)
        .allSatisfy(
            stored ->
                Stream.of("job", "for_job", "rule")
                    .forEach(key -> assertThat(stored.path(key)).isEqualTo(onPod.path(key))));
  }

  private JsonNode job(String prefix) {
    return assertThat(Json.MAPPER.readTree(candor("jobs", "--json")).path("items"))
        .filteredOn(job -> job.path("name").asString().startsWith(prefix))
        .singleElement()
        .actual();
  }

  private void await(String object, String path, String value) {
    eventually(() -> assertThat(field(object, path)).as("%s of %s", path, object).isEqualTo(value));
  }

  private String field(String object, String path) {
    return kubectl("get", object, "--output=jsonpath=" + path);
  }

  private String candor(String... arguments) {
    return inServer(join(List.of("candor"), arguments));
  }

  private String inServer(String... command) {
    return kubectl(join(List.of("--namespace=candor", "exec", "candor-0", "--"), command));
  }

  private static String[] join(List<String> first, String... rest) {
    return Stream.concat(first.stream(), Stream.of(rest)).toArray(String[]::new);
  }

  private String kubectl(String... arguments) {
    try {
      return cluster.kubectl(arguments);
    } catch (IOException failure) {
      throw new AssertionError(failure);
    }
  }

  private static String resource(String name) {
    return CHECKOUT.resolve("dist/src/test/resources").resolve(name).toString();
  }

  /** When its patience ends, it tells what the cluster saw. */
  private void eventually(Runnable assertions) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      try {
        assertions.run();
        return;
      } catch (AssertionError unmet) {
        if (System.nanoTime() - deadline > 0) {
          System.err.println(kubectl("events", "--all-namespaces"));
          System.err.println(
              kubectl(
                  "--namespace=candor",
                  "logs",
                  "--selector=app.kubernetes.io/name=candor",
                  "--tail=50",
                  "--ignore-errors"));
          throw unmet;
        }
        LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
      }
    }
  }
}
