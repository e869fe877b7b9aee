package dev.candor.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.Problem;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.job.WaitReason;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.protocol.Launch;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class JobsTest extends Running {
  @Test
  void aJobWaitsForANodeRunsAndEnds() {
    Api ann = admin.as("ann", "user");
    Api.Answer accepted =
        ann.post("/v1/jobs?folder=/home/a%20b", "command: [echo, hi]\nenv: {A: b}");
    JobView job = accepted.as(JobView.class);
    assertThat(accepted.status()).isEqualTo(201);
    assertThat(job.user()).isEqualTo("ann");
    assertThat(job.waiting().reason()).isEqualTo(WaitReason.NO_MATCHING_NODE);
    assertThat(job.warnings()).hasSize(1);
    assertThat(ann.get("/v1/jobs/1/why").as(WhyView.class).reason())
        .isEqualTo(WaitReason.NO_MATCHING_NODE);

    ScriptedAgent agent = ScriptedAgent.join(admin, "n1", "cpu=1");
    Launch launch = agent.launch();
    assertThat(launch.command()).containsExactly("echo", "hi");
    assertThat(launch.submitter()).isEqualTo(new Submitter("ann", false, "/home/a b"));
    assertThat(ann.get("/v1/jobs/1?wait=10ms").as(JobView.class).state())
        .isEqualTo(JobState.RUNNING);
    CompletableFuture<JobView> waiter =
        CompletableFuture.supplyAsync(() -> ann.get("/v1/jobs/1?wait=60s").as(JobView.class));
    agent.end(launch.id(), Termination.SUCCEEDED);

    assertThat(waiter).succeedsWithin(PATIENCE).isEqualTo(ann.job("1"));
    assertThat(ann.job("1").tasks()).isEqualTo(new TaskCounts(0, 0, 1, 0, 0));
    assertThat(ann.attempts("1"))
        .extracting(AttemptView::node, AttemptView::workdir, AttemptView::termination)
        .containsExactly(tuple("n1", "/scratch", Termination.SUCCEEDED));
    assertThat(ann.get("/v1/jobs/1/why").as(WhyView.class).state()).isEqualTo(JobState.SUCCEEDED);
  }

  @Test
  void aFileIsRefusedWholeWithItsLine() {
    Problem misspelt = admin.post("/v1/jobs", "command: x\nretrys: 2").problem(400);
    Problem noQueue =
        admin.post("/v1/jobs", "jobs:\n- command: a\n- command: b\n  queue: nope").problem(400);
    Problem noJob = admin.post("/v1/jobs", "command: a\n\nafter: [77]").problem(400);

    assertThat(misspelt.detail()).contains("did you mean \"retries\"");
    assertThat(List.of(misspelt, noQueue, noJob))
        .extracting(Problem::line)
        .containsExactly(2, 4, 3);
    assertThat(admin.get("/v1/jobs").items(JobView.class)).isEmpty();
  }

  @Test
  void holdReleaseAndCancel() {
    admin.submit("command: x");
    assertThat(act("hold").waiting().reason()).isEqualTo(WaitReason.HELD);
    ScriptedAgent agent = ScriptedAgent.join(admin, "n1", "cpu=1");
    assertThat(act("release").state()).isEqualTo(JobState.RUNNING);
    AttemptId id = agent.launch().id();

    act("cancel");
    assertThat(ScriptedAgent.next(agent.stops).termination()).isEqualTo(Termination.CANCELLED);
    agent.end(id, Termination.CANCELLED);

    assertThat(act("cancel").state()).isEqualTo(JobState.CANCELLED);
    assertThat(admin.post("/v1/jobs/1/hold", "").problem(409).detail())
        .isEqualTo("job 1 has already ended (cancelled)");
    admin.post("/v1/jobs/1/release", "").problem(409);
    admin.post("/v1/jobs/2/cancel", "").problem(404);
  }

  @Test
  void aDependencyIsFoundHoweverLatelyItEnded() {
    ScriptedAgent agent = ScriptedAgent.join(admin, "n1", "cpu=1");
    String last = admin.submit("command: x").id();
    for (int round = 0; round < 30; round++) {
      agent.succeed(1); // Not waited for, so that it races with the submit.
      last = admin.submit("{command: x, after: [%s]}".formatted(last)).id();
    }
    agent.report(
        new AgentMessage.Ended(
            agent.launch().id(), Outcome.of(Termination.FAILED, "1"), null, 0, null));
    admin.awaitEnd(last);

    JobView doomed = admin.submit("{command: x, after: [%s]}".formatted(last));
    assertThat(doomed.state()).isEqualTo(JobState.CANCELLED);
    assertThat(doomed.message()).contains(last);
  }

  @Test
  void concurrentRepeatsUnderOneKeyMakeOneSetOfJobs() {
    String file = "jobs: [{command: a}, {command: b}]";
    List<Api.Answer> answers;
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      answers =
          IntStream.range(0, 12)
              .mapToObj(
                  _ ->
                      CompletableFuture.supplyAsync(
                          () -> admin.post("/v1/jobs", file, "Idempotency-Key", "k"), threads))
              .toList()
              .stream()
              .map(CompletableFuture::join)
              .toList();
    }
    assertThat(answers).extracting(Api.Answer::status).containsOnlyOnce(201).containsOnly(200, 201);
    assertThat(answers).allSatisfy(answer -> assertThat(ids(answer)).containsExactly("1", "2"));

    restart();
    assertThat(ids(admin.post("/v1/jobs", file, "Idempotency-Key", "k"))).containsExactly("1", "2");
    admin.post("/v1/jobs", "command: c", "Idempotency-Key", "k").problem(422);
    assertThat(ids(admin.as("bo", "user").post("/v1/jobs", file, "Idempotency-Key", "k")))
        .containsExactly("3", "4");
  }

  @Test
  void listsMixLiveAndEndedJobsAndComeInPages() {
    admin.post("/v1/jobs", "jobs: [{command: a}, {command: b}, {command: c}]").json();
    admin.post("/v1/jobs/2/cancel", "").json();

    Api.Answer first = admin.get("/v1/jobs?limit=2");
    Api.Answer second = admin.get("/v1/jobs?limit=2&cursor=" + first.json().get("next").asString());
    assertThat(first.items(JobView.class))
        .extracting(JobView::state)
        .containsExactly(JobState.WAITING, JobState.CANCELLED);
    assertThat(ids(second)).containsExactly("1");
    assertThat(second.json().get("next").isNull()).isTrue();
    assertThat(ids(admin.get("/v1/jobs?state=waiting,running&queue=default&user=")))
        .containsExactly("3", "1");
    assertThat(ids(admin.get("/v1/jobs?user=nobody-at-all"))).isEmpty();
  }

  @Test
  void attemptsCanBeFollowed() {
    ScriptedAgent.join(admin, "n1", "cpu=3");
    admin.submit("{command: x, count: 3}");
    List<AttemptView> all = admin.attempts("1");
    JsonNode page = admin.get("/v1/jobs/1/attempts?limit=2").json();

    assertThat(all).extracting(AttemptView::task).containsExactly(0, 1, 2);
    assertThat(attempts("after=" + all.getFirst().id())).isEqualTo(all.subList(1, 3));
    assertThat(attempts("cursor=" + page.get("next").asString())).containsExactly(all.getLast());
    assertThat(attempts("task=1")).containsExactly(all.get(1));
    admin.get("/v1/jobs/1/attempts?task=3").problem(404);
    admin.get("/v1/jobs/1/attempts?after=1.0.1-zz").problem(400);
  }

  private List<AttemptView> attempts(String query) {
    return admin.get("/v1/jobs/1/attempts?" + query).items(AttemptView.class);
  }

  private JobView act(String action) {
    return admin.post("/v1/jobs/1/" + action, "").as(JobView.class);
  }

  private static List<String> ids(Api.Answer answer) {
    return answer.items(JobView.class).stream().map(JobView::id).toList();
  }
}
