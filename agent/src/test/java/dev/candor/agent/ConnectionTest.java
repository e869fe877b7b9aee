package dev.candor.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.agent.check.CheckOptions;
import dev.candor.agent.hook.ClientSetup;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.protocol.AgentMessage.Hello;
import dev.candor.model.protocol.Launch;
import dev.candor.model.protocol.ServerMessage.Orders;
import dev.candor.model.protocol.ServerMessage.Refused;
import dev.candor.model.resource.Resources;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the agent gets in, stays in, and whom it obeys. */
class ConnectionTest extends AgentFixture {
  @Test
  void offersWhatItDetectsUnlessToldOtherwise() throws IOException {
    AgentOptions plain = options();
    connect(
        new AgentOptions(
            plain.servers(),
            plain.token(),
            data(),
            null,
            Resources.parse("memory=1Gi,gpu=2"),
            new TreeMap<>(Map.of("rack", "r1")),
            null,
            plain.tls(),
            false,
            plain.limits(),
            ClientSetup.NONE,
            CheckOptions.DEFAULT,
            Isolation.DEFAULT));

    NodeSpec node = server.hellos.getFirst().node();
    assertThat(node.resources())
        .isEqualTo(
            Resources.parse("memory=1Gi,gpu=2,cpu=" + Runtime.getRuntime().availableProcessors()));
    assertThat(node.labels()).containsEntry("os", "linux").containsEntry("rack", "r1");
    assertThat(node.labels().get("arch")).isIn("amd64", "arm64");
    assertThat(node.name()).isNotBlank();
    assertThat(node.address()).isEmpty();
    try (Stream<Path> files = Files.walk(data(), 1)) {
      assertThat(files)
          .allSatisfy(
              file ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                      .endsWith("------"));
    }
  }

  @Test
  void saysOnceThatTheServerIsAwayAndKeepsTrying() {
    server.status = 503;
    agent = Agent.start(options());
    Eventually.holds("several tries", () -> server.handshakes.get() >= 4);
    assertThat(agent.awaitConnected(Duration.ZERO)).isFalse();
    server.status = 0;

    assertThat(agent.awaitConnected(Eventually.PATIENCE)).isTrue();
    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("cannot reach the server", "status 503", "`candor server`");
  }

  @Test
  void movesOnToTheNextAddressWithoutComplaint() {
    try (FakeServer standby = new FakeServer()) {
      standby.status = 503;
      connect(
          options(
              List.of(standby.address(), URI.create(server.address() + "/")),
              FakeServer.TOKEN,
              data(),
              false));

      assertThat(standby.hellos).isEmpty();
      assertThat(warnings).isEmpty();
    }
  }

  @Test
  void takesARelayWhenNoneOfItsAddressesLeads() {
    try (FakeServer away = new FakeServer()) {
      away.status = 503;
      server.standsBy = true;
      connect(options(List.of(away.address(), server.address()), FakeServer.TOKEN, data(), false));

      assertThat(server.handshakes).hasValueGreaterThan(1);
      assertThat(warnings).singleElement().asString().contains("cannot reach the server");
    }
  }

  @Test
  void anAddressThatHangsHoldsUpNoOther() throws IOException {
    try (ServerSocket frozen = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      URI hanging = URI.create("http://127.0.0.1:" + frozen.getLocalPort());
      connect(options(List.of(hanging, server.address()), FakeServer.TOKEN, data(), false));
      assertThat(warnings).isEmpty();
    }
  }

  @Test
  void leavesAFrozenLeaderForTheNextAndTakesItsTasksAlong() {
    try (FakeServer standby = new FakeServer()) {
      standby.status = 503;
      standby.epoch = 6;
      connect(
          options(List.of(standby.address(), server.address()), FakeServer.TOKEN, data(), false));
      AttemptId task = server.launch(Task.shell("echo $$; exec sleep 600"));
      String pid = server.awaitLine(task);
      server.status = 503;
      server.silent = true;
      standby.status = 0;
      standby.awaitHellos(1);
      assertThat(standby.hellos.getFirst().attempts()).containsExactly(task);
      assertThat(isAlive(pid)).isTrue();
      assertThat(warnings).singleElement().asString().contains("lost the server");
    }
  }

  @Test
  void explainsAServerThatSpeaksNoTls() {
    URI secure = URI.create("https://" + server.address().getAuthority());
    agent = Agent.start(options(List.of(secure), FakeServer.TOKEN, data(), false));
    Eventually.holds("a warning", () -> !warnings.isEmpty());

    assertThat(warnings)
        .singleElement()
        .asString()
        .contains("TLS failed", "check that it serves https");
  }

  @ParameterizedTest
  @CsvSource({"401, does not know the token", "403, is not an agent's"})
  void endsWhenItsTokenIsRefused(int status, String cause) {
    server.status = status;
    agent = Agent.start(options());

    assertThatThrownBy(agent::awaitEnd)
        .isInstanceOf(AgentFailure.class)
        .hasMessageContainingAll(cause, "CANDOR_TOKEN");
    assertThatThrownBy(() -> agent.awaitConnected(Eventually.PATIENCE))
        .isInstanceOf(AgentFailure.class);
    assertThat(server.handshakes).hasValue(1);
  }

  @Test
  void stopsItsTasksWhenItIsRefusedForGood() {
    connect();
    String pid = server.awaitLine(server.launch(Task.shell("echo $$; exec sleep 600")));
    server.send(new Refused("the name n1 is taken"));

    assertThatThrownBy(agent::awaitEnd)
        .hasMessageEndingWith("refuses this agent: the name n1 is taken");
    assertThat(isAlive(pid)).isFalse();
  }

  @Test
  void staysWithTheClusterThatItFirstJoined() {
    connect();
    agent.close();
    server.cluster = "other";
    agent = Agent.start(options());

    assertThatThrownBy(agent::awaitEnd).hasMessageContaining("belongs to another cluster");
    server.awaitHellos(2);
    assertThat(server.hellos).extracting(Hello::cluster).containsExactly(null, "home");
    assertThat(server.hellos.getLast().identity()).isEqualTo(server.hellos.getFirst().identity());
  }

  @Test
  void refusesToStartOnWhatCannotWork() throws IOException {
    connect();
    Path file = Files.createFile(folder.resolve("file"));
    List<URI> servers = List.of(server.address());
    Map.of(
            "another agent is using the data folder", options(),
            "a file is in the way", options(servers, "t", file, false),
            "one line of ASCII", options(servers, "a\nb", data(), false),
            "is not a server's address",
                options(List.of(URI.create("host:7420")), "t", data(), false))
        .forEach(
            (cause, options) ->
                assertThatThrownBy(() -> Agent.start(options))
                    .isInstanceOf(AgentFailure.class)
                    .hasMessageContaining(cause));
  }

  @Test
  void leavesAConnectionThatNoLongerAnswers() {
    connect();
    server.silent = true;
    server.awaitHellos(2);

    assertThat(warnings).singleElement().asString().contains("lost the server", "no answer for");
  }

  @Test
  void ignoresForeignStaleAndUnreadableOrders() {
    connect();
    List<Launch> stale = List.of(Task.of("true").launch());
    server.send(
        new Orders(
            "other", 5, 1_000_000, 50, 60_000, 0, stale, List.of(), List.of(), Map.of(),
            List.of()));
    server.send(
        new Orders(
            "home", 4, 1_000_000, 50, 60_000, 0, stale, List.of(), List.of(), Map.of(), List.of()));
    server.send(
        new Orders("home", 5, 1, 50, 60_000, 0, stale, List.of(), List.of(), Map.of(), List.of()));
    server.send("{\"type\":\"novelty\"}");
    AttemptId fresh = server.run(Task.of("true")).id();
    server.goAway();
    server.status = 0;
    server.awaitHellos(2);

    assertThat(server.hellos.getLast().attempts()).containsExactly(fresh);
  }

  @Test
  void leavesAServerOlderThanOneItHasSeen() {
    connect();
    server.epoch = 4;
    server.goAway();
    server.status = 0;
    server.awaitHellos(3);
    server.epoch = 6;
    int beats = server.heartbeats.get();
    Eventually.holds("a heartbeat", () -> server.heartbeats.get() > beats);

    assertThat(server.run(Task.of("true")).outcome().termination())
        .isEqualTo(Termination.SUCCEEDED);
  }

  @Test
  void settlesForARestoredServerWhenNoLaterOneIsToBeFound() {
    connect();
    server.epoch = 4;
    server.goAway();
    server.status = 0;
    server.awaitHellos(3);
    int beats = server.heartbeats.get();

    Eventually.holds("a heartbeat", () -> server.heartbeats.get() > beats);
  }
}
