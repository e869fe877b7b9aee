package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Termination;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class RecoveryTest extends Scheduling {
  @Test
  void aNodeThatGoesDuringAnOutageDoesNotTakeTheResultOfItsPodWithIt() throws IOException {
    String role = "/apis/rbac.authorization.k8s.io/v1/clusterroles/candor";
    String rules = "rules: " + plane.get(role).path("rules");
    try (Relay relay = new Relay("127.0.0.1", plane.servers.port())) {
      server.close();
      start(access(relay.port()));
      node("n1", "cpu: 1");
      nodeOf(pod("brief").create());

      // So that the watch of nodes is the first to catch up.
      plane.patch(role, rules.replace("\"pods\",", ""));
      eventually(
          () ->
              assertThat(plane.send(plane.token, "GET", "/api/v1/pods", "").statusCode())
                  .isEqualTo(403));
      relay.cut();
      kubelet.exit("brief", 0, "Completed");
      plane.delete("/api/v1/nodes/n1");
      relay.mend();
      node("n2", "cpu: 1");
      plane.patch(role, rules);

      assertThat(ended("brief").termination()).isEqualTo(Termination.SUCCEEDED);
      eventually(() -> assertThat(candor.nodes().all().value().items()).hasSize(1));
      server.close();
    } finally {
      plane.patch(role, rules);
    }
    assertThat(takeWarnings()).singleElement().asString().startsWith("out of touch");
  }
}
