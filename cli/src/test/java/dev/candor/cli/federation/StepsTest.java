package dev.candor.cli.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.client.CandorClient;
import dev.candor.client.RefusedException;
import dev.candor.model.api.Role;
import dev.candor.model.job.JobState;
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
  void aProxyThatCarriesNoWebSocketsIsNamedAsTheCause() {
    String job = candor("submit --cluster east -- sleep 600");
    awaitState(job, JobState.RUNNING);

    assertThat(refused("exec " + job + " -- true")).contains("proxy", "WebSocket");
    assertThat(refused("exec " + job + " --task 0 -- true")).contains("proxy", "WebSocket");
  }
}
