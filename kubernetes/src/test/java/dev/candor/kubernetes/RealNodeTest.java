package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What other tests take for granted of the cluster. */
class RealNodeTest extends OnKubelet {
  @Test
  void aPodIsReachedByItsNameUntilItsNodeReboots() {
    plane.create(
        "/api/v1/namespaces/default/services",
        "metadata: {name: site}, spec: {clusterIP: None, selector: {app: web}}");
    pod("web")
        .labels("app: web")
        .spec("hostname: web, subdomain: site")
        .runs("echo hello >/tmp/index.html; httpd -f -h /tmp")
        .create();
    reaches("web", "Running");
    eventually(
        () ->
            assertThat(kubectl("exec", "web", "--", "wget", "-qO-", "web.site"))
                .isEqualTo("hello\n"));

    node.reboot();
    JsonNode end = reaches("web", "Failed").at("/containerStatuses/0/state/terminated");
    assertThat(end.path("exitCode").asInt()).isEqualTo(255);
    assertThat(end.path("reason").asString()).isEqualTo("Unknown");
  }

  @Test
  void aSystemClassNeedsAQuota() {
    assertThatThrownBy(pod("p").spec("priorityClassName: system-cluster-critical")::create)
        .hasMessageContaining("insufficient quota");
  }
}
