package dev.candor.server;

import static dev.candor.server.ScriptedAgent.join;
import static dev.candor.server.ScriptedAgent.next;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.UsageView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.history.History;
import dev.candor.model.history.JobAction;
import dev.candor.model.history.PastAttempt;
import dev.candor.model.history.PastJob;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.resource.ResourceSeconds;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest extends Running {
  @Test
  void itGoesUpTheTreeAgreesWithTheReceiptsAndNamesTheCure() {
    admin.configure(
        "{preemption: {rules: [priority], after: 1s}, queues: {lab: {queues: {a: {}, b: {max: {cpu: 0}}}}}}");
    ScriptedAgent agent = join(admin, "n1", "cpu=1");
    admin.as("ann", "user").submit("{command: x, queue: lab.a}");
    Api bo = admin.as("bo", "user");
    bo.submit("{command: x, queue: lab.a, priority: 1}");
    bo.submit("{command: x, queue: lab.b}");
    agent.end(next(agent.stops).id(), Termination.PREEMPTED);

    UsageView usage = admin.as("cy", "viewer").get("/v1/usage").as(UsageView.class);

    ResourceSeconds lost =
        admin.get("/v1/preemptions/totals").as(PreemptionTotals.class).all().lost();
    assertThat(lost).isNotEqualTo(ResourceSeconds.NONE);
    assertThat(usage.queues())
        .extracting(UsageView.Total::name, UsageView.Total::lost)
        .containsExactly(
            tuple("lab", lost), tuple("lab.a", lost), tuple("lab.b", ResourceSeconds.NONE));
    assertThat(usage.queues().subList(1, 3))
        .extracting(UsageView.Total::cure)
        .containsExactly(UsageView.Cure.HARDWARE, UsageView.Cure.LIMIT);
    assertThat(usage.users())
        .extracting(UsageView.Total::name, UsageView.Total::lost)
        .containsExactly(tuple("ann", lost), tuple("bo", ResourceSeconds.NONE));
    assertThat(usage.all().used()).isEqualTo(ResourceSeconds.NONE);
    UsageView part = admin.get("/v1/usage?queue=lab.b").as(UsageView.class);
    assertThat(part.queues()).extracting(UsageView.Total::name).containsExactly("lab.b");
    assertThat(part.users()).extracting(UsageView.Total::name).containsExactly("bo");
  }

  @ParameterizedTest
  @ValueSource(strings = {"/v1/usage", "/v1/history"})
  void aPeriodThatEndsBeforeItBeginsIsRefused(String route) {
    assertThat(
            admin
                .get(route + "?since=2020-01-01T00:00:00Z&until=2020-01-01T00:00:00Z")
                .problem(400)
                .detail())
        .endsWith("so the period is empty");
    assertThat(admin.get(route + "?since=2999-01-01T00:00:00Z").problem(400).detail())
        .contains("is not before now");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "since=1900-01-01T00:00:00Z&until=2020-01-01T00:00:00Z",
        "until=1900-01-01T00:00:00Z",
        "since=2998-01-01T00:00:00Z&until=2999-01-01T00:00:00Z",
        "user=nobody"
      })
  void aPeriodInWhichNothingHappenedIsAnEmptyAnswer(String query) {
    admin.submit("command: x");

    UsageView usage = admin.get("/v1/usage?" + query).as(UsageView.class);

    assertThat(List.of(usage.queues(), usage.users())).allMatch(List::isEmpty);
    assertThat(usage.all().advice()).isNull();
  }

  @ParameterizedTest
  @ValueSource(doubles = {Double.POSITIVE_INFINITY, Double.NaN, Double.MAX_VALUE, -1})
  void aTimeThatNoTaskCanHaveUsedCountsAsUnmeasured(double seconds) {
    ScriptedAgent agent = join(admin, "n1", "cpu=2");
    admin.submit("{command: x, count: 2}");
    AttemptId running = agent.launch().id();
    AttemptId ended = agent.launch().id();
    Usage usage = new Usage(seconds, 5L, null, seconds).withGpus(seconds, 7L, seconds);
    Outcome outcome = new Outcome(Termination.SUCCEEDED, 0, null, "", usage, null);
    agent.send(
        new AgentMessage.Report(
            List.of(new AgentMessage.Running(running, "/scratch", null, usage)),
            List.of(new AgentMessage.Ended(ended, outcome, null, 0, null)),
            null));
    assertThat(next(agent.committed)).isEqualTo(ended);
    List<AttemptView> attempts = admin.attempts("1");

    // The first end after a start adds the earlier ones to the running totals.
    restart();
    join(admin, "n1", "cpu=2", running).end(running, Termination.SUCCEEDED);

    assertThat(admin.get("/v1/usage").as(UsageView.class).all().used())
        .isEqualTo(ResourceSeconds.NONE);
    assertThat(attempts)
        .extracting(AttemptView::usage)
        .containsOnly(new Usage(null, 5L, null, null).withGpus(null, 7L, null));
  }

  @Test
  void historyHasTheInputsAndNoSecrets() {
    ScriptedAgent agent = join(admin, "n1", "cpu=1");
    admin
        .post(
            "/v1/jobs?folder=/secret",
            "{name: open, command: secret, env: {A: secret}, workdir: secret}")
        .json();
    admin.post("/v1/jobs/1/cancel", "").json();
    agent.end(next(agent.stops).id(), Termination.CANCELLED);

    Api.Answer answer = admin.as("cy", "viewer").get("/v1/history");

    assertThat(answer.text()).doesNotContain("secret");
    PastJob job = answer.as(History.class).jobs().getFirst();
    assertThat(job.actions()).extracting(JobAction::kind).containsExactly(JobAction.Kind.CANCEL);
    PastAttempt attempt = job.attempts().getFirst();
    assertThat(
            List.of(attempt.startedAt(), attempt.stoppedAt(), attempt.endedAt(), attempt.freedAt()))
        .isSorted();
  }
}
