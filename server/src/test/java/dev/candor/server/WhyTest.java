package dev.candor.server;

import static dev.candor.server.ScriptedAgent.join;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.api.ConfigView;
import dev.candor.model.api.DryRunView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.UsageView;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.NodeState;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class WhyTest extends Running {
  @Test
  void aRemedyAppliedStartsTheJob() {
    ScriptedAgent agent = join(admin, "n1", "cpu=4");
    admin.submit("{command: x, resources: {cpu: 3}, time_limit: 1h}");
    admin.submit("{command: x, resources: {cpu: 2}, time_limit: 1h}");
    agent.launch();

    WhyView why = why("2", answer -> !answer.remedies().isEmpty());

    assertThat(why.startByLimits()).isEqualTo(admin.job("1").startedAt().plus(Duration.ofHours(1)));
    admin
        .send(
            "PATCH",
            "/v1/jobs/2",
            Json.MAPPER.writeValueAsString(why.remedies().getFirst().change()))
        .json();
    assertThat(agent.launch().id().job()).isEqualTo(2);
  }

  @Test
  void aForecastIsHeldAgainstTheRealStart() {
    ScriptedAgent agent = join(admin, "n1", "cpu=1");
    admin.submit("{command: x, time_limit: 1h}");
    admin.submit("command: x");
    WhyView why = why("2", answer -> answer.estimatedStart() != null);
    assertThat(admin.get("/v1/usage").as(UsageView.class).forecasts().count()).isZero();

    agent.end(agent.launch().id(), Termination.SUCCEEDED);

    double early =
        Durations.seconds(
            Duration.between(admin.job("2").startedAt(), why.estimatedStart()).toMillis());
    assertThat(admin.get("/v1/usage").as(UsageView.class).forecasts())
        .isEqualTo(new UsageView.Forecasts(1, early, -early, 1, early));
  }

  @Test
  void pastRunsGiveAForecastWhereLimitsGiveNoneAlsoAfterARestart() {
    ScriptedAgent agent = join(admin, "n1", "cpu=1");
    admin.post("/v1/jobs", "jobs: [{command: x}, {command: x}, {command: x}]").json();
    assertThat(
            why("3", answer -> answer.forecastMessage().contains("no time limit")).estimatedStart())
        .isNull();

    agent.end(agent.launch().id(), Termination.SUCCEEDED);

    assertThat(why("3", answer -> answer.estimatedStart() != null).startByLimits()).isNull();
    restart();
    assertThat(why("3", answer -> answer.estimatedStart() != null).startByLimits()).isNull();
  }

  @Test
  void equalEndsAreGroupedWhetherItWaitsRunsOrHasEnded() {
    ScriptedAgent agent = join(admin, "n1", "cpu=1");
    admin.submit("{command: x, count: 4}");
    List<List<Long>> counts = new ArrayList<>();

    for (Termination end :
        List.of(
            Termination.SUCCEEDED,
            Termination.OUT_OF_MEMORY,
            Termination.SUCCEEDED,
            Termination.SUCCEEDED)) {
      agent.end(agent.launch().id(), end);
      counts.add(why("1", _ -> true).endings().stream().map(WhyView.Ending::attempts).toList());
    }

    assertThat(counts)
        .containsExactly(List.of(1L), List.of(1L, 1L), List.of(2L, 1L), List.of(3L, 1L));
    assertThat(admin.get("/v1/jobs/9/why").problem(404).detail()).isEqualTo("there is no job 9");
  }

  @Test
  void dryRunsTellWhatWouldFollowAndChangeNothing() {
    admin.configure("preemption: {rules: [priority], after: 1s}");
    join(admin, "n1", "cpu=1");
    admin.submit("{command: x, time_limit: 1h}");
    admin.submit("{command: x, time_limit: 1h}");

    DryRunView submit =
        admin.post("/v1/jobs?dry_run=true", "{command: x, priority: 1}").as(DryRunView.class);
    DryRunView drain =
        admin.post("/v1/nodes/n1/drain?dry_run=true&deadline=1m", "").as(DryRunView.class);
    DryRunView config =
        admin
            .send("PUT", "/v1/config?dry_run=true", "queues: {default: {max: {cpu: 0}}}")
            .as(DryRunView.class);

    assertThat(submit.stopped())
        .extracting(DryRunView.Stopped::job, DryRunView.Stopped::termination)
        .containsExactly(tuple("1", Termination.PREEMPTED));
    assertThat(drain.stopped())
        .extracting(DryRunView.Stopped::termination)
        .containsExactly(Termination.DRAINED);
    assertThat(config.jobs())
        .extracting(DryRunView.Start::job, DryRunView.Start::reason)
        .containsExactly(tuple("2", WaitReason.QUEUE_LIMIT));
    assertThat(admin.nodes().getFirst().state()).isEqualTo(NodeState.UP);
    assertThat(admin.get("/v1/config").as(ConfigView.class).version()).isEqualTo(1);
    assertThat(admin.post("/v1/jobs?dry_run=false", "command: x").as(JobView.class).id())
        .isEqualTo("3");
  }

  @Test
  void aDryRunIsRefusedAsTheRealThingIs() {
    admin.submit("command: x");
    for (List<String> request :
        List.of(
            List.of("POST", "/v1/jobs", "command: x\nqueue: nowhere"),
            List.of("POST", "/v1/jobs", "command: x\nafter: [\"7\"]"),
            List.of("POST", "/v1/nodes/n9/drain", ""),
            List.of("PUT", "/v1/config", "queues: {other: {}}"),
            List.of("PUT", "/v1/config", "queus: {}"))) {
      Api.Answer real = admin.send(request.get(0), request.get(1), request.get(2));
      assertThat(
              admin
                  .send(request.get(0), request.get(1) + "?dry_run=true", request.get(2))
                  .problem(real.status()))
          .isEqualTo(real.problem(real.status()));
    }
    for (String unclear : List.of("dry_run=yes", "dry_run=", "dry_run")) {
      assertThat(admin.post("/v1/jobs?" + unclear, "command: x").problem(400).detail())
          .startsWith("dry_run: ");
    }
  }

  /** Asks until the cluster has come to the state that is wanted. */
  private WhyView why(String job, Predicate<WhyView> wanted) {
    AtomicReference<WhyView> answer = new AtomicReference<>();
    eventually(
        () ->
            wanted.test(
                answer.updateAndGet(_ -> admin.get("/v1/jobs/" + job + "/why").as(WhyView.class))));
    return answer.get();
  }
}
