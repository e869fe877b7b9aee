package dev.candor.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.api.TokenView;
import dev.candor.model.attempt.Missing;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.job.JobState;
import dev.candor.model.protocol.AgentMessage;
import java.io.IOException;
import java.net.http.WebSocketHandshakeException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;

class AccessTest extends Running {
  @Test
  void onlyTheOwnerAndAdminsChangeAJobOrSeeItsSecrets() {
    Api ann = admin.as("ann", "user");
    ann.submit("{command: [run, secret], env: {KEY: secret}}");
    ScriptedAgent agent = ScriptedAgent.join(admin, "n1", "cpu=1");
    agent.send(
        new AgentMessage.Report(
            List.of(
                new AgentMessage.Running(agent.launch().id(), "/secret", null, Usage.UNMEASURED)),
            List.of(),
            null));
    eventually(() -> ann.attempts("1").getFirst().workdir() != null);

    for (String path : List.of("/v1/jobs", "/v1/jobs/1", "/v1/jobs/1/attempts")) {
      assertThat(ann.get(path).text()).contains("secret");
      assertThat(admin.get(path).text()).contains("secret");
    }
    for (Api other : List.of(admin.as("bo", "user"), admin.as("ann", "viewer"))) {
      for (String path :
          List.of("/v1/jobs", "/v1/jobs/1", "/v1/jobs/1/attempts", "/v1/jobs/1/why")) {
        assertThat(other.get(path).json().toString()).doesNotContain("secret");
      }
      other.get("/v1/jobs/1/logs").problem(403);
      List.of("cancel", "hold", "release")
          .forEach(action -> other.post("/v1/jobs/1/" + action, "").problem(403));
    }
    assertThat(ann.job("1").state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void onlyTheyReadStderrOrWhyALaunchFailed() {
    Api ann = admin.as("ann", "user");
    Api bo = admin.as("bo", "user");
    ann.submit("{command: x, count: 2}");
    ScriptedAgent agent = ScriptedAgent.join(admin, "n1", "cpu=2");
    agent.report(
        new AgentMessage.Ended(
            agent.launch().id(),
            Outcome.of(Termination.LAUNCH_FAILED, "no program is named secret"),
            null,
            0,
            null),
        new AgentMessage.Ended(
            agent.launch().id(),
            new Outcome(
                Termination.FAILED, 1, null, "exit code 1", Usage.UNMEASURED, "secret words"),
            null,
            0,
            null));
    ann.awaitEnd("1");

    assertThat(ann.attempts("1").getLast().stderrTail()).isEqualTo("secret words");
    for (String path : List.of("/v1/jobs", "/v1/jobs/1", "/v1/jobs/1/attempts", "/v1/jobs/1/why")) {
      assertThat(ann.get(path).text()).contains("named secret");
      assertThat(bo.get(path).json().toString()).contains("launch_failed").doesNotContain("secret");
    }
  }

  @Test
  void aQueueMayNameItsSubmitters() {
    admin.configure("queues: {default: {submitters: [ops]}}");

    admin.as("ann", "user").post("/v1/jobs", "command: x").problem(403);
    assertThat(admin.as("ops", "user").submit("command: x").user()).isEqualTo("ops");
  }

  @Test
  void tokensAreStoredHashedSurviveARestartAndCanBeRevoked() throws IOException {
    TokenView made =
        admin.post("/v1/tokens", "{\"user\": \"ann\", \"role\": \"viewer\"}").as(TokenView.class);
    restart();

    assertThat(admin.with(made.token()).get("/v1/jobs").status()).isEqualTo(200);
    assertThat(Files.readString(data.resolve("candor.db"), StandardCharsets.ISO_8859_1))
        .contains(made.id())
        .doesNotContain(made.token(), admin.token());
    assertThat(admin.get("/v1/tokens").items(TokenView.class))
        .extracting(TokenView::user, TokenView::token)
        .containsExactly(tuple(System.getProperty("user.name"), null), tuple("ann", null));

    assertThat(admin.send("DELETE", "/v1/tokens/" + made.id(), "").status()).isEqualTo(204);
    admin.with(made.token()).get("/v1/jobs").problem(401);
    admin.send("DELETE", "/v1/tokens/" + made.id(), "").problem(404);
    admin.send("DELETE", "/v1/tokens/admin", "").problem(409);
    restart();
    admin.with(made.token()).get("/v1/jobs").problem(401);
  }

  @Test
  void onlyAgentsAndAdminsMayRunANode() {
    assertThatThrownBy(() -> new ScriptedAgent(admin.with("wrong")))
        .cause()
        .isInstanceOfSatisfying(
            WebSocketHandshakeException.class,
            refusal -> assertThat(refusal.getResponse().statusCode()).isEqualTo(401));
    assertThat(
            new ScriptedAgent(admin.as("ann", "user")).hello(null, "i", "n1", "cpu=1").toString())
        .contains("Refused", "--role agent");
    assertThat(admin.nodes()).isEmpty();
  }

  @Test
  void revokingATokenEndsItsAgentsConnection() {
    TokenView token = admin.post("/v1/tokens", "{user: nodes, role: agent}").as(TokenView.class);
    ScriptedAgent agent = ScriptedAgent.join(admin.with(token.token()), "n1", "cpu=1");

    admin.send("DELETE", "/v1/tokens/" + token.id(), "");

    assertThat(ScriptedAgent.next(agent.greetings).toString()).contains("Refused", "revoked");
    agent.awaitClosed();
  }

  @Test
  void rootWhoIsNoAdminIsToldWhyNoNodeRunsTheJob() {
    ScriptedAgent agent = ScriptedAgent.join(admin, "n1", "cpu=1");
    admin.as("root", "user").submit("command: x");
    agent.report(
        new AgentMessage.Ended(
            agent.launch().id(), Outcome.passedOver(Missing.ACCOUNT, "refused"), null, 0, null));

    assertThat(admin.awaitEnd("1").message())
        .contains("only an admin's tasks may run as root on n1");
  }
}
