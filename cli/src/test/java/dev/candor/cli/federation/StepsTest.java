package dev.candor.cli.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.client.CandorClient;
import dev.candor.client.RefusedException;
import dev.candor.client.Step;
import dev.candor.client.UnreachableException;
import dev.candor.model.api.Role;
import dev.candor.model.api.TokenView;
import dev.candor.model.job.JobState;
import dev.candor.model.step.StepMessage;
import java.util.List;
import org.junit.jupiter.api.Test;

class StepsTest extends Federated {
  @Test
  void aJobIsEnteredAndSteeredThroughTheRouter() {
    west.joinDirectly("west");
    await("the cluster", () -> cli.run("submit", "--cluster", "west", "--", "true").code() == 0);
    String job = candor("submit --count 2 --cluster west -- sleep 600");
    await("its tasks", () -> client.job(job).value().tasks().running() == 2);
    String text = "0123456789".repeat(200_000);

    assertThat(cli.reading(text).out("exec", job, "--task", "1", "--", "cat").equals(text))
        .isTrue();
    CandorClient other =
        new CandorClient(one.address(), client.createToken("stranger", Role.USER).value().token());
    assertThatThrownBy(() -> other.step(job, null))
        .isInstanceOfSatisfying(
            RefusedException.class,
            refusal -> assertThat(refusal.problem().status()).isEqualTo(403));
    candor("cancel " + job + " --task 0");
    candor("requeue " + job + " --task 1");
    await(
        "the requeue",
        () -> cli.run("exec", job, "--", "printenv", "CANDOR_ATTEMPT").out().equals("2\n"));
    candor("signal " + job + " KILL");
    awaitState(job, JobState.FAILED);
    assertThat(candor("status --steps " + job)).contains("printenv");
    assertThat(client.job(candor("retry " + job + " --task 1")).value().tasks().total()).isOne();
    assertThat(cli.reading("hi").out("run", "--cluster", "west", "--", "cat")).startsWith("hi");
  }

  @Test
  void revokingATokenEndsItsSteps() throws InterruptedException {
    west.joinDirectly("west");
    await("the cluster", () -> cli.run("submit", "--cluster", "west", "--", "true").code() == 0);
    String job = candor("submit --cluster west -- sleep 600");
    await("a way in", () -> cli.run("exec", job, "--", "true").code() == 0);
    TokenView federal = client.createToken("ops", Role.ADMIN).value();
    TokenView local = west.client().createToken("ops", Role.ADMIN).value();

    try (Step routed = new CandorClient(one.address(), federal.token()).step(job, null);
        Step direct =
            new CandorClient(west.http(null).address(), local.token())
                .step(job.replace("west-", ""), null)) {
      for (Step step : List.of(routed, direct)) {
        step.send(StepMessage.Open.exec(List.of("sleep", "100")));
        assertThat(step.receive()).isInstanceOf(StepMessage.Started.class);
      }
      client.revokeToken(federal.id());
      west.client().revokeToken(local.id());

      assertThatThrownBy(routed::receive).isInstanceOf(UnreachableException.class);
      assertThat(direct.receive()).asString().contains("no longer good");
    }
  }

  @Test
  void aProxyThatCarriesNoWebSocketsIsNamedAsTheCause() {
    String job = candor("submit --cluster east -- sleep 600");
    awaitState(job, JobState.RUNNING);

    assertThat(refused("exec " + job + " -- true")).contains("proxy", "WebSocket");
    assertThat(refused("exec " + job + " --task 0 -- true")).contains("proxy", "WebSocket");
  }
}
