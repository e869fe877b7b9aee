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

class RecoveryOnKubeletTest extends OnKubelet {
  @Test
  void aRestartTakesInWhatHappenedMeanwhile() throws IOException {
    candor.applyConfig("queues: {default: {max: {cpu: 3}}}");
    Stream.of("stays", "finishes", "vanishes").forEach(name -> nodeOf(pod(name).create()));
    waits(pod("next").create(), "queue_limit");
    waits(pod("withdrawn").create(), "queue_limit");
    server.close();

    tell("finishes");
    reaches("finishes", "Succeeded");
    for (String name : List.of("vanishes", "withdrawn")) {
      plane.delete(Plane.pod(name));
      awaitGone(name);
    }
    pod("foreign").asks("cpu: 6").foreignOn(NODE).create();
    pod("late").create();
    start();

    reaches("next", "Running");
    waits("late", "resources");
    assertThat(ended("finishes").termination()).isEqualTo(Termination.SUCCEEDED);
    assertThat(ended("vanishes").termination()).isEqualTo(Termination.REMOVED);
    assertThat(job("withdrawn").state()).isEqualTo(JobState.CANCELLED);
    assertThat(attempts("stays")).singleElement().extracting(AttemptView::termination).isNull();
    assertThat(usedBy("default")).isEqualTo(2_000);
    assertThat(mirrored(NODE).used().get(Resources.CPU)).isEqualTo(8_000);
  }

  @Test
  void anEmptyStoreIsRebuiltFromTheApiServer() throws IOException {
    nodeOf(pod("running").asks("cpu: 8").create());
    server.close();
    Files.move(folder.resolve("data"), folder.resolve("lost"));
    pod("new").create();
    start();

    waits("new", "resources");
    assertThat(usedBy("default")).isEqualTo(8_000);
  }

  @Test
  void nothingIsPlacedWhileAWatchIsBrokenAndNoEndIsMissed() throws IOException {
    try (Relay relay = new Relay("127.0.0.1", plane.servers.port())) {
      server.close();
      start(access(relay.port()));
      nodeOf(pod("brief").asks("cpu: 8, memory: 32Mi").onceTold(GREEDY).create());
      waits(pod("next").asks("cpu: 8").create(), "resources");

      relay.cut();
      eventually(() -> assertThat(job("next").waiting().message()).contains("out of touch"));
      tell("brief");
      reaches("brief", "Failed");
      plane.delete(Plane.pod("brief"));
      awaitGone("brief");
      reaches(pod("foreign").foreignOn(NODE).create(), "Running");
      relay.mend();

      assertThat(ended("brief").termination()).isEqualTo(Termination.OUT_OF_MEMORY);
      eventually(() -> assertThat(logLines()).contains("in touch with Kubernetes again"));
      eventually(() -> assertThat(job("next").waiting().reason()).isEqualTo(WaitReason.RESOURCES));
      assertThat(attempts("next")).isEmpty();
      plane.delete(Plane.pod("foreign"));
      reaches("next", "Running");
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
    nodeOf(pod("first").asks("cpu: 8").create());
    waits(pod("second").create(), "resources");
    try (Server _ = server) {
      start(access(plane.servers.port()), "standby", shared);
    }

    tell("first");
    nodeOf("second");
    assertThat(attempts("first"))
        .map(AttemptView::termination)
        .containsExactly(Termination.SUCCEEDED);
    assertThat(usedBy("default")).isEqualTo(1_000);
  }

  @Test
  void aFailedBindReturnsTheRoom() {
    pod("no-binding").asks("cpu: 8").create();
    AttemptView failed = ended("no-binding");
    assertThat(failed.termination()).isEqualTo(Termination.LAUNCH_FAILED);
    assertThat(failed.message()).contains("could not be bound to " + NODE, "the test forbids it");

    nodeOf(pod("next").create());
    waits("no-binding", "resources");
    assertThat(usedBy("default")).isEqualTo(1_000);
    assertThat(takeWarnings()).singleElement().asString().contains("could not be bound");
  }
}
