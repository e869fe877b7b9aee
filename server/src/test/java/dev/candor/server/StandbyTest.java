package dev.candor.server;

import static dev.candor.server.Running.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.api.ConfigView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.TokenView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.node.NodeState;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.Launch;
import dev.candor.store.database.PostgresAddress;
import dev.candor.testkit.PrivatePostgres;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Several real servers on a real PostgreSQL. */
class StandbyTest {
  private static PrivatePostgres postgres;

  @RegisterExtension final Logs logs = new Logs();
  @TempDir Path folder;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Deque<Server> servers = new ArrayDeque<>();
  private String database;

  @BeforeAll
  static void startPostgres() {
    postgres = PrivatePostgres.start();
  }

  @AfterAll
  static void stopPostgres() {
    Optional.ofNullable(postgres).ifPresent(PrivatePostgres::close);
  }

  @BeforeEach
  void makeDatabase() {
    database = postgres.newDatabase();
  }

  @AfterEach
  void stop() {
    servers.forEach(Server::close);
    http.shutdownNow();
  }

  @Test
  void aStandbyGivesTheLeadersAnswersAndRelaysAgents() {
    Api leader = api(start("a", null, null));
    Api standby = api(start("b", null, null));
    Api ann = standby.as("ann", "user");

    Api.Answer made = ann.post("/v1/jobs", "command: x", "Idempotency-Key", "k");
    assertThat(made.response().headers().firstValue("Location")).contains("/v1/jobs/1");
    assertThat(ann.post("/v1/jobs", "command: x", "Idempotency-Key", "k").status()).isEqualTo(200);
    assertThat(
            ann.post("/v1/jobs/1", "priority: 3", "X-HTTP-Method-Override", "PATCH")
                .as(JobView.class)
                .priority())
        .isEqualTo(3);
    assertThat(ann.post("/v1/jobs", "comand: x").problem(400).line()).isEqualTo(1);
    ann.post("/v1/tokens", "{user: bob}").problem(403);
    assertThat(ann.send("HEAD", "/v1/jobs/1", "").status()).isEqualTo(200);
    assertThat(ann.send("HEAD", "/v1/jobs/2", "").status()).isEqualTo(404);
    ann.with("wrong").get("/v1/jobs").problem(401);
    ann.send("GET", "/v1/jobs", "", "Candor-Forwarded-For", "127.0.0.1").problem(503);
    assertThat(standby.with(null).get("/healthz").status()).isEqualTo(200);
    assertThat(leader.metrics()).containsEntry("candor_leader", 1.0);
    assertThat(standby.metrics()).containsEntry("candor_leader", 0.0);
    TokenView brief = leader.post("/v1/tokens", "{user: bob}").as(TokenView.class);
    standby.with(brief.token()).get("/v1/jobs").json();
    leader.send("DELETE", "/v1/tokens/" + brief.id(), "");
    standby.with(brief.token()).get("/v1/jobs").problem(401);
    standby.with(brief.token()).get("/metrics").problem(401);

    CompletableFuture<JobView> poll = CompletableFuture.supplyAsync(() -> ann.awaitEnd("1"));
    ScriptedAgent agent = ScriptedAgent.join(standby, "n1", "cpu=1");
    AttemptId attempt = agent.launch().id();
    CompletableFuture<Api.Answer> output =
        CompletableFuture.supplyAsync(() -> ann.get("/v1/jobs/1/logs?stream=stdout"));
    String text = "0123456789".repeat(20_000);
    agent.send(
        new AgentMessage.Output(
            ScriptedAgent.next(agent.reads).request(),
            Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8)),
            7,
            false,
            null));
    assertThat(output.join().text()).isEqualTo(text);
    assertThat(output.join().response().headers().firstValue("Candor-Dropped-Bytes")).contains("7");
    agent.end(attempt, Termination.SUCCEEDED);
    assertThat(poll.join().state()).isEqualTo(JobState.SUCCEEDED);

    agent.shutDown();
    eventually(() -> leader.nodes().getFirst().state() == NodeState.DOWN);
  }

  @Test
  void aKeyThatAStandbyCouldNotPassOnIsRefusedByAll() throws IOException {
    Api leader = api(start("a", null, null));
    Api standby = api(start("b", null, null));
    String request =
        """
        POST /v1/jobs HTTP/1.0\r
        Authorization: Bearer %s\r
        Idempotency-Key: café\r
        Content-Length: 10\r
        \r
        command: x"""
            .formatted(leader.token());

    List<String> answers = new ArrayList<>();
    for (Api each : List.of(leader, standby)) {
      try (Socket socket = new Socket(each.address().getHost(), each.address().getPort())) {
        socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
        answers.add(new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
      }
    }

    assertThat(leader.get("/v1/jobs").items(JobView.class)).extracting(JobView::id).isEmpty();
    assertThat(answers).allMatch(answer -> answer.contains(" 400 ") && answer.contains("ASCII"));
  }

  @Test
  void aStopHandsOverWithTheTokenAndTheNewestConfiguration() throws IOException {
    Path config =
        Files.writeString(folder.resolve("config.yaml"), "queues: {default: {}, old: {}}");
    Server first = start("a", null, config);
    Server second = start("b", null, config);
    Api standby = api(second);
    assertThatThrownBy(second::adminToken).hasMessageContaining("CANDOR_ADMIN_TOKEN");
    ConfigView newest = standby.configure("queues: {default: {}, new: {}}");
    String large = "é".repeat(50_000);
    standby.submit("{command: x, env: {LARGE: %s}}".formatted(large));
    ScriptedAgent agent = ScriptedAgent.join(standby, "n1", "cpu=1");
    Launch launch = agent.launch();
    assertThat(launch.env()).containsEntry("LARGE", large);
    AttemptId running = launch.id();

    first.close();

    agent.awaitClosed();
    eventually(() -> standby.get("/healthz").status() == 200);
    assertThat(standby.get("/v1/config").as(ConfigView.class)).isEqualTo(newest);
    assertThat(folder.resolve("b/admin.token")).doesNotExist();
    ScriptedAgent.join(standby, "n1", "cpu=1", running).end(running, Termination.SUCCEEDED);
    assertThat(standby.attempts("1")).hasSize(1);

    Path newer = Files.writeString(folder.resolve("newer.yaml"), "queues: {newer: {}}");
    Api third = api(start("c", "rotated", newer));
    second.close();
    eventually(() -> third.with("rotated").get("/v1/jobs").status() == 200);
    third.get("/v1/jobs").problem(401);
    assertThat(third.with("rotated").get("/v1/config").text()).contains("newer");
  }

  @Test
  void aStandbyLeavesAnAdminTokenThatWasReplacedAfterItStarted() {
    Server first = start("a", "first", null);
    List<Server> standbys = List.of(start("b", "second", null), start("c", "third", null));
    Api any = api(standbys.getFirst());
    first.close();
    eventually(() -> any.get("/v1/jobs").status() == 401 && any.get("/healthz").status() == 200);
    int winner = any.with("second").get("/v1/jobs").status() == 200 ? 0 : 1;
    String newest = standbys.get(winner).adminToken();
    Server last = standbys.get(1 - winner);

    standbys.get(winner).close();

    Api api = api(last).with(newest);
    eventually(() -> api.get("/healthz").status() == 200);
    assertThat(api.get("/v1/jobs").status()).isEqualTo(200);
    api.with(last.adminToken()).get("/v1/jobs").problem(401);
  }

  @Test
  void withTheDatabaseAwayEachServerSaysSoOnceAndResumes() {
    Api leader = api(start("a", null, null));
    leader.submit("command: x");
    ScriptedAgent agent = ScriptedAgent.join(leader, "n1", "cpu=1");
    AttemptId running = agent.launch().id();

    Api late;
    postgres.stop();
    try {
      assertThat(leader.post("/v1/jobs", "command: x").problem(503).detail())
          .contains("the database is unavailable");
      agent.awaitClosed();
      late = api(start("b", null, null));
      for (Api api : List.of(leader, late, late.with("perhaps-a-good-one"))) {
        assertThat(api.get("/v1/jobs").problem(503).detail())
            .contains("the database is unavailable");
        api.get("/healthz").problem(503);
      }
      eventually(() -> leader.metrics().get("candor_leader") == 0);
    } finally {
      postgres.restart();
    }

    eventually(
        () -> leader.get("/healthz").status() == 200 && late.get("/healthz").status() == 200);
    ScriptedAgent.join(late, "n1", "cpu=1", running).end(running, Termination.SUCCEEDED);
    assertThat(late.job("1").state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(logs.takeWarnings())
        .filteredOn(line -> line.startsWith("ERROR"))
        .hasSize(2)
        .allMatch(line -> line.contains("the database is unavailable"));
  }

  @Test
  void aWrongPasswordStopsTheStartAndIsNotShown() {
    SharedStore wrong =
        new SharedStore(
            PostgresAddress.parse(database, Map.of("PGPASSWORD", "sesame")), null, null);
    assertThat(
            StartTest.refusal(
                new ServerOptions(folder, "127.0.0.1", 0, null, null, null, false, null, wrong)))
        .contains("password", "--database")
        .doesNotContain("sesame");
  }

  private Server start(String name, String adminToken, Path config) {
    SharedStore shared =
        new SharedStore(PostgresAddress.parse(database, postgres.environment()), null, null);
    servers.push(
        Server.start(
            new ServerOptions(
                folder.resolve(name),
                "127.0.0.1",
                0,
                config,
                null,
                null,
                false,
                adminToken,
                shared)));
    return servers.peek();
  }

  /** With the first server's admin token. */
  private Api api(Server server) {
    return new Api(http, server.address(), servers.getLast().adminToken());
  }
}
