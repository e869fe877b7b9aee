package dev.candor.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.api.JobView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.resource.Resources;
import org.junit.jupiter.api.Test;

class UpdateTest extends Running {
  @Test
  void aChangedJobKeepsItsAgeAndTheChangeOutlivesARestart() {
    admin.configure("queues: {default: {}, scratch: {}}");
    JobView before = admin.submit("{command: x, resources: {cpu: 8}}");

    JobView changed = patch(admin, "{queue: scratch, resources: {cpu: 4}}").as(JobView.class);
    restart();

    assertThat(changed.warnings()).isNotEmpty();
    assertThat(admin.get("/v1/jobs?queue=scratch").items(JobView.class))
        .extracting(JobView::submittedAt, job -> job.groups().getFirst().resources())
        .containsExactly(tuple(before.submittedAt(), Resources.parse("cpu=4")));
  }

  @Test
  void onlyAJobOfTheCallersThatHasNotEndedCanBeChanged() {
    Api ann = admin.as("ann", "user");
    ScriptedAgent agent = ScriptedAgent.join(admin, "n1", "cpu=1");
    ann.submit("{command: x, resources: {cpu: 2}}");

    patch(admin.as("bo", "user"), "priority: 1").problem(403);
    assertThat(patch(ann, "priority: 1\ntime_limt: 1h").problem(400).line()).isEqualTo(2);
    assertThat(patch(ann, "queue: nowhere").problem(400).detail()).contains("no queue is named");
    Api.Answer overridden =
        ann.post("/v1/jobs/1", "resources: {cpu: 1}", "X-HTTP-Method-Override", "PATCH");
    assertThat(overridden.as(JobView.class).state()).isEqualTo(JobState.RUNNING);
    assertThat(patch(ann, "priority: 1").as(JobView.class).priority()).isEqualTo(1);
    assertThat(patch(ann, "resources: {cpu: 0.5}").problem(409).detail()).contains("runs 1 task");
    agent.end(agent.launch().id(), Termination.SUCCEEDED);
    assertThat(patch(ann, "priority: 1").problem(409).detail()).contains("has already ended");
  }

  private static Api.Answer patch(Api api, String change) {
    return api.send("PATCH", "/v1/jobs/1", change);
  }
}
