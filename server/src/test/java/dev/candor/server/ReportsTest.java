package dev.candor.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.candor.model.api.JobView;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.protocol.AgentMessage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ReportsTest extends Running {
  @Test
  void aThousandTasksWriteAFewLines() {
    ScriptedAgent agent = ScriptedAgent.join(admin, "n1", "cpu=16");
    admin.submit("{command: [\"true\"], count: 1000}");
    agent.succeed(1_000);

    assertThat(admin.awaitEnd("1").state()).isEqualTo(JobState.SUCCEEDED);
    assertThat(logs.lines())
        .hasSizeLessThan(10)
        .last()
        .isEqualTo("job 1 succeeded (attempts: 1000 succeeded)");
  }

  @Test
  void aWaitIsLoggedOnceForEachReasonHoweverOftenItComesBack() {
    admin.submit("command: x");
    for (int i = 0; i < 10; i++) {
      admin.post("/v1/jobs/1/hold", "").json();
      admin.post("/v1/jobs/1/release", "").json();
    }

    assertThat(logs.lines())
        .filteredOn(line -> line.contains("waits"))
        .map(line -> line.substring(0, line.indexOf(':')))
        .containsExactly("job 1 waits (no_matching_node)", "job 1 waits (held)");
  }

  @Test
  void anAgentsWordsCannotForgeALine() {
    ScriptedAgent agent = ScriptedAgent.join(admin, "n1", "cpu=1");
    admin.submit("command: x");
    agent.report(
        new AgentMessage.Ended(
            agent.launch().id(), Outcome.of(Termination.FAILED, "a\nERROR {} %s"), null, 0, null));
    admin.awaitEnd("1");

    assertThat(logs.lines().getLast()).contains("ERROR {} %s").doesNotContain("\n");
  }

  @Test
  void theNumberOfSeriesDoesNotFollowTheJobs() {
    ScriptedAgent agent = ScriptedAgent.join(admin, "n1", "cpu=16");
    Set<String> before = admin.metrics().keySet();
    for (String user : List.of("ann", "bo")) {
      admin.as(user, "user").post("/v1/jobs", "jobs:\n" + "- command: x\n".repeat(250)).json();
    }
    assertThat(admin.metrics())
        .containsEntry("candor_jobs_waiting{queue=\"default\",reason=\"resources\"}", 484.0);
    agent.succeed(500);
    eventually(() -> admin.get("/v1/jobs?state=running,waiting").items(JobView.class).isEmpty());

    double waited =
        admin.get("/v1/jobs?limit=500").items(JobView.class).stream()
            .mapToDouble(job -> job.waitedSeconds().getOrDefault(WaitReason.RESOURCES, 0.0))
            .sum();
    Map<String, Double> after = admin.metrics();
    assertThat(after)
        .containsOnlyKeys(before)
        .containsEntry("candor_jobs_waiting{queue=\"default\",reason=\"resources\"}", 0.0)
        .containsEntry(
            "candor_attempts_ended_total{queue=\"default\",termination=\"succeeded\"}", 500.0)
        .containsKey(
            "candor_store_call_seconds_bucket{operation=\"commit\",outcome=\"success\",store=\"cluster\",le=\"+Inf\"}");
    assertThat(after.get("candor_wait_seconds_total{queue=\"default\",reason=\"resources\"}"))
        .isCloseTo(waited, within(1e-6));
  }

  @Test
  void theGaugesFollowNodesAndAttemptsAcrossARestart() {
    String held = "candor_resources_held{queue=\"default\",resource=\"%s\"}";
    ScriptedAgent agent = ScriptedAgent.join(admin, "n1", "cpu=4,memory=8Gi");
    ScriptedAgent.join(admin, "n2", "cpu=1");
    admin.post("/v1/nodes/n2/drain", "").json();
    admin.submit("{command: x, count: 3, resources: {cpu: 0.5}}");
    agent.succeed(1);
    Map<String, Double> expected =
        Map.of(
            "candor_nodes{state=\"up\"}",
            1.0,
            "candor_nodes{state=\"draining\"}",
            1.0,
            "candor_nodes{state=\"down\"}",
            0.0,
            "candor_resources_offered{resource=\"cpu\"}",
            5.0,
            "candor_resources_offered{resource=\"memory\"}",
            8.0 * (1 << 30),
            held.formatted("cpu"),
            1.0,
            held.formatted("memory"),
            0.0);
    eventually(() -> admin.metrics().get(held.formatted("cpu")) == 1.0);
    assertThat(admin.metrics()).containsAllEntriesOf(expected);

    restart();
    assertThat(admin.metrics()).containsAllEntriesOf(expected);
    admin.send("DELETE", "/v1/nodes/n2", "");
    assertThat(admin.metrics())
        .containsEntry("candor_nodes{state=\"draining\"}", 0.0)
        .containsEntry("candor_resources_offered{resource=\"cpu\"}", 4.0);
  }

  @Test
  void waitingIsCountedUpToTheScrape() {
    String series = "candor_wait_seconds_total{queue=\"default\",reason=\"no_matching_node\"}";
    admin.submit("command: x");
    double earlier = admin.job("1").waitedSeconds().getOrDefault(WaitReason.NO_MATCHING_NODE, 0.0);

    eventually(() -> admin.metrics().get(series) > earlier);
    assertThat(admin.metrics().get(series))
        .isLessThanOrEqualTo(admin.job("1").waitedSeconds().get(WaitReason.NO_MATCHING_NODE));
  }
}
