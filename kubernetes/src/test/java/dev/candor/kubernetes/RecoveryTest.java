package dev.candor.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.Resources;
import dev.candor.server.Server;
import dev.candor.server.SharedStore;
import dev.candor.store.database.PostgresAddress;
import dev.candor.testkit.PrivatePostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RecoveryTest extends Scheduling {
  @Test
  void aRestartTakesInWhatHappenedMeanwhile() throws IOException {
    candor.applyConfig("queues: {default: {max: {cpu: 3}}}");
    node("n1", "cpu: 4");
    Stream.of("stays", "finishes", "vanishes").forEach(name -> nodeOf(pod(name).create()));
    waits(pod("next").create(), "queue_limit");
    waits(pod("withdrawn").create(), "queue_limit");
    server.close();

    kubelet.exit("finishes", 0, "Completed");
    List.of("vanishes", "withdrawn").forEach(kubelet::confirm);
    pod("foreign").asks("cpu: 2").foreignOn("n1").create();
    pod("late").create();
    start();

    nodeOf("next");
    waits("late", "resources");
    assertThat(ended("finishes").termination()).isEqualTo(Termination.SUCCEEDED);
    assertThat(ended("vanishes").termination()).isEqualTo(Termination.REMOVED);
    assertThat(job("withdrawn").state()).isEqualTo(JobState.CANCELLED);
    assertThat(attempts("stays")).singleElement().extracting(AttemptView::termination).isNull();
    assertThat(usedBy("default")).isEqualTo(2_000);
    assertThat(mirrored("n1").used().get(Resources.CPU)).isEqualTo(4_000);
  }

  @Test
  void anEmptyStoreIsRebuiltFromTheApiServer() throws IOException {
    node("n1", "cpu: 2");
    nodeOf(pod("running").asks("cpu: 2").create());
    server.close();
    Files.move(folder.resolve("data"), folder.resolve("lost"));
    pod("new").create();
    start();

    waits("new", "resources");
    assertThat(usedBy("default")).isEqualTo(2_000);
  }

  @Test
  void nothingIsPlacedWhileAWatchIsBrokenAndNoEndIsMissed() throws IOException {
    try (Relay relay = new Relay("127.0.0.1", plane.servers.port())) {
      server.close();
      start(access(relay.port()));
      node("n1", "cpu: 2");
      nodeOf(pod("brief").asks("cpu: 2").create());
      waits(pod("next").asks("cpu: 2").create(), "resources");

      relay.cut();
      eventually(() -> assertThat(job("next").waiting().message()).contains("out of touch"));
      kubelet.exit("brief", 137, "OOMKilled");
      kubelet.confirm("brief");
      pod("foreign").foreignOn("n1").create();
      relay.mend();

      assertThat(ended("brief").termination()).isEqualTo(Termination.OUT_OF_MEMORY);
      eventually(() -> assertThat(logLines()).contains("in touch with Kubernetes again"));
      eventually(() -> assertThat(job("next").waiting().reason()).isEqualTo(WaitReason.RESOURCES));
      assertThat(attempts("next")).isEmpty();
      kubelet.confirm("foreign");
      nodeOf("next");
      server.close();
    }
    assertThat(takeWarnings())
        .singleElement()
        .asString()
        .startsWith("out of touch with Kubernetes");
  }

  @Test
  void aStandbyTakesOverWithWhatItHasWatched() throws IOException {
    PrivatePostgres postgres = PrivatePostgres.shared();
    SharedStore shared =
        new SharedStore(
            PostgresAddress.parse(postgres.newDatabase(), postgres.environment()), null, null);
    server.close();
    start(access(plane.servers.port()), "leader", shared);
    node("n1", "cpu: 1");
    nodeOf(pod("first").create());
    waits(pod("second").create(), "resources");
    try (Server _ = server) {
      start(access(plane.servers.port()), "standby", shared);
    }

    kubelet.exit("first", 0, "Completed");
    nodeOf("second");
    assertThat(attempts("first"))
        .map(AttemptView::termination)
        .containsExactly(Termination.SUCCEEDED);
    assertThat(usedBy("default")).isEqualTo(1_000);
  }

  @Test
  void aFailedBindReturnsTheRoom() {
    node("n1", "cpu: 1");
    pod("no-binding").create();
    AttemptView failed = ended("no-binding");
    assertThat(failed.termination()).isEqualTo(Termination.LAUNCH_FAILED);
    assertThat(failed.message()).contains("could not be bound to n1", "the test forbids it");

    nodeOf(pod("next").create());
    waits("no-binding", "resources");
    assertThat(usedBy("default")).isEqualTo(1_000);
    assertThat(takeWarnings()).singleElement().asString().contains("could not be bound");
  }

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
