package dev.candor.server;

import static dev.candor.server.ScriptedAgent.join;
import static dev.candor.server.ScriptedAgent.next;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.QueueView;
import dev.candor.model.api.ReceiptView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.resource.ResourceSeconds;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RestartTest extends Running {
  @Test
  void theOrderOfJobsIsTheSame() {
    ScriptedAgent before = join(admin, "n1", "cpu=1");
    IntStream.of(0, 10, 90, 50, 90)
        .forEach(priority -> admin.submit("{command: x, priority: " + priority + "}"));
    AttemptId running = before.launch().id();
    restart();

    ScriptedAgent agent = join(admin, "n1", "cpu=1", running);
    agent.end(running, Termination.SUCCEEDED);
    for (long job : List.of(3L, 5L, 4L, 2L)) {
      AttemptId id = agent.launch().id();
      assertThat(id.job()).isEqualTo(job);
      assertThat(id.epoch()).isGreaterThan(running.epoch());
      agent.end(id, Termination.SUCCEEDED);
    }
    assertThat(admin.submit("command: x").id()).isEqualTo("6");
  }

  @Test
  void endedJobsUseNoQuota() {
    admin.configure("queues: {default: {max: {cpu: 2}}}");
    ScriptedAgent agent = join(admin, "n1", "cpu=8");
    admin.post("/v1/jobs", "jobs: [{command: a}, {command: b}]").json();
    agent.end(agent.launch().id(), Termination.SUCCEEDED);
    agent.end(agent.launch().id(), Termination.FAILED);
    restart();

    assertThat(queue().used().get("cpu")).isZero();
    assertThat(admin.submit("{command: x, resources: {cpu: 2}}").state())
        .isEqualTo(JobState.RUNNING);
  }

  @Test
  void tasksOverALoweredLimitAreAllCounted() {
    join(admin, "n1", "cpu=8");
    admin.submit("{command: x, count: 4}");
    admin.configure("queues: {default: {max: {cpu: 2}}}");
    restart();

    assertThat(queue().used().get("cpu")).isEqualTo(4_000);
    assertThat(queue().overLimit()).isTrue();
    assertThat(admin.submit("command: x").waiting().reason()).isEqualTo(WaitReason.QUEUE_LIMIT);
  }

  @Test
  void aWaitAddsUpAcrossRestarts() {
    admin.submit("command: x");
    restart();
    admin.post("/v1/jobs/1/hold", "").json();
    double downOnce = admin.job("1").waitedSeconds().get(WaitReason.SCHEDULER_DOWN);
    restart();
    join(admin, "n1", "cpu=1");
    JobView job = admin.post("/v1/jobs/1/release", "").as(JobView.class);

    Map<WaitReason, Double> waited = job.waitedSeconds();
    assertThat(waited)
        .containsOnlyKeys(WaitReason.HELD, WaitReason.NO_MATCHING_NODE, WaitReason.SCHEDULER_DOWN);
    assertThat(waited.values().stream().mapToDouble(Double::doubleValue).sum())
        .isCloseTo(
            Duration.between(job.submittedAt(), job.startedAt()).toMillis() / 1e3, within(1e-6));
    assertThat(
            admin
                .metrics()
                .get("candor_wait_seconds_total{queue=\"default\",reason=\"scheduler_down\"}"))
        .isCloseTo(waited.get(WaitReason.SCHEDULER_DOWN) - downOnce, within(1e-6));
  }

  @Test
  void theMetricTheListAndTheAttemptAgreeOnAPreemptionAndItsReceiptSurvives() {
    admin.configure(
        """
        preemption: {after: 1s}
        queues: {guest: {}, lab: {guarantee: {cpu: 1}, queues: {owner: {guarantee: {cpu: 1}}}}}
        """);
    ScriptedAgent agent = join(admin, "n1", "cpu=1,memory=2Gi,licence=3");
    admin
        .as("ann", "user")
        .submit("{command: x, queue: guest, resources: {cpu: 0.7, memory: 1Gi, licence: 3}}");
    admin.as("bo", "user").submit("{command: x, queue: lab.owner}");
    AttemptId victim = next(agent.stops).id();
    agent.report(
        new AgentMessage.Ended(
            victim, Outcome.of(Termination.PREEMPTED, "for job 2"), null, 0, 250L));
    next(agent.committed);

    AttemptView attempt = admin.attempts("1").getFirst();
    Map<String, Double> metrics = admin.metrics();
    assertThat(attempt.lost()).isEqualTo(ResourceSeconds.of(attempt.resources(), 250));
    for (String resource : List.of("cpu", "licence", "memory")) {
      String labels = "_total{queue=\"guest\",resource=\"" + resource + "\"}";
      assertThat(metrics)
          .containsEntry(
              "candor_preempted_resources" + labels,
              attempt.resources().decimals().get(resource).doubleValue())
          .containsEntry(
              "candor_preempted_resource_seconds" + labels,
              attempt.lost().amounts().get(resource).doubleValue());
    }
    assertThat(logs.lines())
        .anyMatch(
            line -> line.contains("preempted for job 2 of queue lab.owner under rule guarantee"));

    restart();
    assertThat(admin.attempts("1").getFirst()).isEqualTo(attempt);
    assertThat(
            admin
                .get("/v1/preemptions?queue=lab&since=" + attempt.endedAt())
                .items(ReceiptView.class))
        .containsExactly(
            new ReceiptView(
                attempt.endedAt(),
                "1",
                0,
                1,
                "ann",
                "guest",
                "n1",
                Termination.PREEMPTED,
                "2",
                "bo",
                "lab.owner",
                PreemptionRule.GUARANTEE,
                attempt.ranSeconds(),
                attempt.resources(),
                attempt.lost()));
    assertThat(admin.get("/v1/preemptions?until=" + attempt.endedAt()).items(ReceiptView.class))
        .isEmpty();
    assertThat(admin.get("/v1/preemptions/totals").as(PreemptionTotals.class).gainedByQueue())
        .extracting(PreemptionTotals.Total::name, PreemptionTotals.Total::lost)
        .containsExactly(tuple("lab", attempt.lost()), tuple("lab.owner", attempt.lost()));
  }

  @Test
  void afterAFailedCommitNothingOfItRemainsAndTheServerCarriesOn() throws SQLException {
    ScriptedAgent agent = join(admin, "n1", "cpu=2");
    admin.submit("command: kept");
    AttemptId kept = agent.launch().id();
    try (Connection database =
        DriverManager.getConnection("jdbc:sqlite:" + data.resolve("candor.db"))) {
      database
          .createStatement()
          .execute(
              "CREATE TRIGGER full BEFORE INSERT ON attempts BEGIN SELECT RAISE(ABORT, 'disk full'); END");
      admin.post("/v1/jobs", "command: dropped", "Idempotency-Key", "k").problem(503);
      agent.awaitClosed();
      eventually(() -> admin.get("/v1/jobs").status() == 200);
      database.createStatement().execute("DROP TRIGGER full");
    }

    assertThat(agent.launches).isEmpty();
    assertThat(admin.get("/v1/jobs").items(JobView.class))
        .extracting(JobView::name)
        .containsExactly("kept");
    assertThat(admin.metrics())
        .containsEntry(
            "candor_store_call_seconds_count{operation=\"commit\",outcome=\"failure\",store=\"cluster\"}",
            1.0);
    assertThat(logs.takeWarnings()).singleElement().asString().contains("ERROR", "disk full");

    ScriptedAgent again = join(admin, "n1", "cpu=2", kept);
    assertThat(admin.post("/v1/jobs", "command: dropped", "Idempotency-Key", "k").status())
        .isEqualTo(201);
    assertThat(again.launch().command()).contains("dropped");
  }

  private QueueView queue() {
    return admin.get("/v1/queues").items(QueueView.class).getFirst();
  }
}
