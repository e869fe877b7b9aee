package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.kubernetes.api.Access;
import dev.candor.server.StartFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessTest extends Scheduling {
  private Path kubeconfig(String user) throws IOException {
    return Files.writeString(
        folder.resolve("other"), plane.servers.kubeconfig(plane.servers.port(), user));
  }

  @Test
  void theAccountOfAPodDoes() throws IOException {
    Path account = Files.createDirectory(folder.resolve("account"));
    Files.copy(plane.servers.certificate(), account.resolve("ca.crt"));
    Files.writeString(account.resolve("token"), plane.token);
    Files.writeString(account.resolve("namespace"), "candor");
    server.close();
    start(
        Access.inCluster(
            Map.of(
                "KUBERNETES_SERVICE_HOST",
                "127.0.0.1",
                "KUBERNETES_SERVICE_PORT",
                Integer.toString(plane.servers.port())),
            account));

    node("n1", "cpu: 1");
    assertThat(nodeOf(pod("p").create())).isEqualTo("n1");
    assertThatThrownBy(() -> Access.inCluster(Map.of(), account))
        .hasMessageContaining("this is no pod");
  }

  @Test
  void aKubeconfigGivesItsTokenOrNamesItsFault() throws IOException {
    Files.writeString(folder.resolve("token"), "filed\r\n");
    Files.writeString(
        folder.resolve("credential"),
        "{\"apiVersion\": \"client.authentication.k8s.io/v1\", \"kind\": \"ExecCredential\", \"status\": {\"token\": \"plugged\"}}");
    String plugin =
        "exec: {apiVersion: client.authentication.k8s.io/v1, command: cat, args: [%s]}"
            .formatted(folder.resolve("credential"));
    assertThat(Access.ofKubeconfig(kubeconfig("tokenFile: token")).token().get())
        .isEqualTo("filed");
    assertThat(Access.ofKubeconfig(kubeconfig(plugin)).token().get()).isEqualTo("plugged");
    String clean = Files.readString(kubeconfig("token: secret"));
    Path file = Files.writeString(folder.resolve("edited"), "\uFEFF" + clean.replace("\n", "\r\n"));
    assertThat(Access.ofKubeconfig(file).token().get()).isEqualTo("secret");
    assertThat(Access.ofKubeconfig(file).namespace()).isEqualTo("default");

    Map<String, String> faults =
        Map.of(
            "",
            "it is empty",
            "secret",
            "it is not laid out as one",
            clean.replace("current-context: test", "current-context: other"),
            "its current-context must name",
            clean.replace("cluster: test,", "cluster: other,"),
            "its current-context must name",
            clean.replace("https:", "http:"),
            "must be an https address",
            clean.replace("apiserver.crt", "missing.crt"),
            "missing.crt",
            clean.replace("secret", "secret, as: ann"),
            "not supported",
            clean.replace("secret}", "secret"),
            "line 12");
    for (Map.Entry<String, String> fault : faults.entrySet()) {
      Files.writeString(file, fault.getKey());
      assertThatThrownBy(() -> Access.ofKubeconfig(file))
          .isInstanceOf(StartFailure.class)
          .hasMessageContaining(fault.getValue())
          .hasMessageNotContaining("secret");
    }
  }

  @Test
  void anAccountWithoutTheRoleStopsTheStart() throws IOException {
    Access weak =
        Access.ofKubeconfig(
            kubeconfig("token: " + plane.servers.kubectl("create", "token", "default").strip()));
    server.close();
    assertThatThrownBy(() -> start(weak))
        .isInstanceOf(StartFailure.class)
        .hasMessageContainingAll("is forbidden", "deploy/kubernetes");
  }

  @Test
  void anApiServerMustShowACertificateForItsAddress() throws IOException {
    server.close();
    try (Relay relay = new Relay("127.0.0.2", plane.servers.port())) {
      String text = plane.servers.kubeconfig(relay.port(), "token: " + plane.token);
      Path file =
          Files.writeString(folder.resolve("other"), text.replace("127.0.0.1", "127.0.0.2"));
      assertThatThrownBy(() -> start(Access.ofKubeconfig(file)))
          .isInstanceOf(StartFailure.class)
          .hasMessageContaining("No subject alternative names matching");
    }
  }

  @Test
  void theManifestsAreValidAndGrantNothingMore() {
    assertThat(plane.applied).contains("statefulset.apps/candor created").doesNotContain("Warning");
    assertThat(
            Stream.of(
                "GET /api/v1/secrets",
                "GET /api/v1/configmaps",
                "POST /api/v1/namespaces/default/pods",
                "DELETE " + Plane.pod("p"),
                "PATCH " + Plane.pod("p"),
                "GET " + Plane.pod("p") + "/log",
                "PATCH /api/v1/nodes/n1"))
        .map(request -> request.split(" ", 2))
        .allMatch(
            request -> plane.send(plane.token, request[0], request[1], "").statusCode() == 403);
  }
}
