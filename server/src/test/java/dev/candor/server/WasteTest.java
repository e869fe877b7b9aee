package dev.candor.server;

import static dev.candor.server.ScriptedAgent.join;
import static dev.candor.server.ScriptedAgent.next;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.api.AttemptView;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.history.History;
import dev.candor.model.history.PastAttempt;
import dev.candor.model.job.JobState;
import dev.candor.model.protocol.AgentMessage;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.waste.WasteView;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class WasteTest extends Running {
  private static final Usage IDLE = new Usage(0.0, 1L << 20, null, null).withGpus(0.0, 0L, 3_600.0);

  private static void report(ScriptedAgent agent, AttemptId id) {
    agent.send(
        new AgentMessage.Report(
            List.of(new AgentMessage.Running(id, "/scratch", null, IDLE)), List.of(), null));
  }

  private WasteView waste(String query) {
    return admin.get("/v1/waste" + query).as(WasteView.class);
  }

  @Test
  void idleGpusAreReportedWarnedOfAndStoppedAndStayInThePeriodsReport() {
    admin.configure("queues: {default: {idle_gpus: {warn_after: 1m, stop_after: 1h}}}");
    ScriptedAgent agent = join(admin, "n1", "cpu=8,gpu=2");
    admin.as("ann", "user").submit("{name: hog, command: x, resources: {cpu: 4, gpu: 2}}");
    AttemptId id = agent.launch().id();
    admin.submit("command: unmeasured");

    report(agent, id);
    eventually(() -> !admin.job("1").warnings().isEmpty());
    assertThat(waste(""))
        .extracting(WasteView::attempts, WasteView::unmeasured)
        .containsExactly(2L, 1L);
    assertThat(waste("").jobs())
        .extracting(
            WasteView.JobWaste::name,
            WasteView.JobWaste::user,
            WasteView.JobWaste::enough,
            WasteView.JobWaste::gpuIdleSeconds)
        .containsExactly(tuple("hog", "ann", Resources.parse("cpu=1,gpu=0"), 3_600.0));
    assertThat(admin.get("/v1/history").as(History.class).jobs().getFirst().attempts())
        .extracting(PastAttempt::used)
        .containsExactly(Resources.parse("cpu=0,gpu=0"));

    admin.configure("queues: {default: {idle_gpus: {warn_after: 1m, stop_after: 60001ms}}}");
    report(agent, id);
    assertThat(next(agent.stops).termination()).isEqualTo(Termination.GPU_IDLE);
    agent.report(
        new AgentMessage.Ended(
            id, Outcome.of(Termination.GPU_IDLE, "idle").withUsage(IDLE), "/scratch", 0, null));
    assertThat(admin.awaitEnd("1").state()).isEqualTo(JobState.FAILED);
    AttemptView ended = admin.attempts("1").getFirst();

    assertThat(waste("").jobs()).isEmpty();
    assertThat(waste("?since=2020-01-01T00:00:00Z&user=bob").attempts()).isZero();
    assertThat(waste("?since=2020-01-01T00:00:00Z").users())
        .containsExactly(
            new WasteView.UserWaste(
                "ann",
                1,
                ResourceSeconds.of(
                    Resources.parse("cpu=3,gpu=2"),
                    Duration.between(ended.startedAt(), ended.endedAt()).toMillis())));
  }
}
