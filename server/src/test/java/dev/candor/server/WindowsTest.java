package dev.candor.server;

import static dev.candor.server.ScriptedAgent.join;
import static dev.candor.server.ScriptedAgent.next;
import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.DryRunView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.history.ChangeView;
import dev.candor.model.job.WaitReason;
import dev.candor.model.window.WindowView;
import org.junit.jupiter.api.Test;

class WindowsTest extends Running {
  @Test
  void aWindowStopsWhatIsLeftAndOutlastsARestart() {
    ScriptedAgent agent = join(admin, "n1", "cpu=1");
    admin.submit("command: x");
    AttemptId first = agent.launch().id();

    Api.Answer added = admin.post("/v1/windows", "{nodes: [n1], for: 1h, reason: new disks}");
    assertThat(added.status()).isEqualTo(201);
    assertThat(next(agent.stops).message()).isEqualTo("window w1 (new disks) opened on node n1");
    agent.end(first, Termination.DRAINED);
    restart();

    ScriptedAgent again = join(admin, "n1", "cpu=1");
    assertThat(admin.as("ann", "user").get("/v1/windows").items(WindowView.class))
        .containsExactly(added.as(WindowView.class));
    assertThat(admin.job("1").waiting().reason()).isEqualTo(WaitReason.WINDOW);
    assertThat(admin.metrics())
        .containsEntry("candor_jobs_waiting{queue=\"default\",reason=\"window\"}", 1.0);

    assertThat(admin.send("DELETE", "/v1/windows/w1", "").as(WindowView.class).state())
        .isEqualTo(WindowView.State.REMOVED);
    assertThat(again.launch().id().number()).isEqualTo(2);
    admin.send("DELETE", "/v1/windows/w1", "").problem(404);
    assertThat(admin.get("/v1/changes").items(ChangeView.class))
        .extracting(ChangeView::what)
        .contains("window w1 was added", "window w1 was removed");
  }

  @Test
  void neitherADryRunNorARefusalLeavesOne() {
    join(admin, "n1", "cpu=1");
    admin.submit("command: x");

    assertThat(
            admin
                .post("/v1/windows?dry_run=true", "{nodes: [n1], for: 1h}")
                .as(DryRunView.class)
                .stopped())
        .extracting(DryRunView.Stopped::job)
        .containsExactly("1");
    assertThat(
            admin
                .post("/v1/windows", "{nodes: [n1], from: '2020-01-01T00:00:00Z', for: 9000d}")
                .problem(400)
                .detail())
        .endsWith("ago; give a time in the future");
    admin.post("/v1/windows?dry_run=true", "{nodes: [n2], for: 1h}").problem(404);
    assertThat(admin.get("/v1/windows").items(WindowView.class)).isEmpty();
  }
}
