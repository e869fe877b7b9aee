package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.state.LiveState;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LifecycleTest {
  private final Rig rig = Rig.withNode("{}", "cpu=4");

  @Test
  void theRetryDelayDoublesAndTheLastFailureIsTheJobsCause() {
    rig.submit("a", "retries: 2, retry_delay: 10s").end("a", Termination.FAILED);
    assertThat(rig.standing("a")).isEqualTo("retry_backoff: the next retry is in 10s");

    assertThat(rig.after("10s").end("a", Termination.SIGNALED).restart("5s").standing("a"))
        .isEqualTo("retry_backoff: the next retry is in 15s");
    assertThat(rig.after("15s").end("a", Termination.TIMED_OUT).status("a").message())
        .isEqualTo("as the test says (attempt 3, timed_out)");
  }

  @Test
  void oneTasksFailureLeavesTheRestOfAnArrayRunning() {
    rig.submit("a", "count: 3, max_parallel: 1").end("a", Termination.FAILED);
    assertThat(rig.standing("a"))
        .isEqualTo("job_limit: it already runs 1 task, and its max_parallel is 1");

    rig.end("a", Termination.SUCCEEDED).end("a", Termination.SUCCEEDED);

    assertThat(rig.status("a"))
        .extracting(JobStatus::state, JobStatus::tasks)
        .containsExactly(JobState.FAILED, new TaskCounts(0, 0, 2, 1, 0));
  }

  @Test
  void anArrayOfAMillionIsOneRowUntilItsTasksRun() {
    rig.unaudited().submit("a", "count: 1000000");

    assertThat(rig.events).hasSizeLessThan(15);
    assertThat(rig.restart("1s").status("a").tasks())
        .isEqualTo(new TaskCounts(999_996, 4, 0, 0, 0));
  }

  @Test
  void aLostNodeSpendsNoRetryButCannotGoOnForEver() {
    rig.submit("a", "");
    AttemptId first = rig.attempts("a").getFirst().id();
    for (int loss = 1; loss <= 10; loss++) {
      assertThat(rig.standing("a")).isEqualTo("running");
      rig.step(s -> s.nodeLost("n", "silent for 1m", 0))
          .node("n", "cpu=4")
          .end(first, Termination.SUCCEEDED);
    }

    assertThat(rig.status("a").terminations()).containsOnly(entry(Termination.NODE_LOST, 10L));
    assertThat(rig.standing("a")).isEqualTo("failed");
  }

  @Test
  void aDrainedNodeStaysDrainedWhenItComesBack() {
    rig.step(s -> s.drain("n", null, "ops", 0))
        .step(s -> s.nodeLost("n", "rebooted", 0))
        .node("n", "cpu=4")
        .submit("a", "");

    assertThat(rig.standing("a")).endsWith("n is draining");
  }

  @Test
  void aTaskThatExitedBeforeTheCancelKeepsItsResult() {
    assertThat(rig.submit("a", "").cancel("a").end("a", Termination.SUCCEEDED).standing("a"))
        .isEqualTo("succeeded");
  }

  @Test
  void aFailedDependencyCancelsTheChainAndIsNamed() {
    rig.submitFile(
            "ann",
            "jobs: [{name: c, command: x, after: b}, {name: b, command: x, after: a}, {name: a, command: x}]")
        .end("a", Termination.FAILED);

    assertThat(rig.status("b").message()).isEqualTo("it depends on job 3 (a), which failed");
    assertThat(rig.status("c").message()).isEqualTo("it depends on job 2 (b), which was cancelled");
    assertThat(rig.submit("late", "after: 3").standing("late")).isEqualTo("cancelled");
  }

  @Test
  void aJobMayDependOnOneThatEndedSinceTheLastPass() {
    rig.submit("a", "");
    rig.scheduler.attemptEnded(
        rig.attempts("a").getFirst().id(), Outcome.of(Termination.FAILED, ""), 0, 0);

    assertThat(rig.submit("b", "after: 1").standing("b")).isEqualTo("cancelled");
  }

  @Test
  void aCircleOfDependenciesRefusesTheWholeFile() {
    String file =
        "jobs: [{name: ok, command: x}, {name: tail, command: x, after: a}, {name: a, command: x, after: b}, {name: b, command: x, after: a}]";

    assertThatThrownBy(() -> rig.submitFile("ann", file))
        .hasMessage("after: these jobs would wait for each other in a circle: a, b");
    assertThat(rig.step(_ -> {}).tables.jobs).isEmpty();
  }

  @Test
  void aServiceRestartsWithABackOffThatALongRunResets() {
    rig.submit("web", "service: true, retry_delay: 2s").end("web", Termination.SUCCEEDED);
    assertThat(rig.standing("web")).isEqualTo("retry_backoff: it restarts in 2s");

    assertThat(rig.after("2s").end("web", Termination.FAILED).standing("web")).endsWith("in 4s");
    assertThat(rig.after("1h").end("web", Termination.FAILED).standing("web")).endsWith("in 2s");
    assertThat(rig.cancel("web").standing("web")).isEqualTo("cancelled");
  }

  @Test
  void twoGangsNeverHoldHalfEach() {
    rig.submit("one", "gang: true, count: 3")
        .submit("two", "gang: true, count: 3")
        .end("one", Termination.SUCCEEDED);
    assertThat(rig.attempts("two")).isEmpty();

    assertThat(rig.end("one", Termination.SUCCEEDED).attempts("two")).hasSize(3);
  }

  @Test
  void aGangStopsAndRestartsWholeOnOneSharedCountOfRetries() {
    rig.submit("ring", "gang: true, count: 3, retries: 1, retry_delay: 0s")
        .end("ring", Termination.SUCCEEDED)
        .end("ring", Termination.FAILED);
    assertThat(rig.stopping())
        .singleElement()
        .extracting(LiveState.LiveAttempt::stop)
        .isEqualTo(
            new Stop(Termination.GANG_MEMBER_FAILED, "task 1 of its gang ended as failed", null));

    assertThat(rig.restart("1s").obeyStops().attempts("ring"))
        .extracting(attempt -> attempt.id().number())
        .containsExactly(2, 2, 2);
    assertThat(rig.end("ring", Termination.FAILED).obeyStops().status("ring").tasks())
        .isEqualTo(new TaskCounts(0, 0, 0, 3, 0));
  }

  @Test
  void aGangsMembersAreToldTheirRankSizeAndPeers() {
    rig.node("g", "cpu=1,gpu=2")
        .submit(
            "ring",
            "gang: true, env: {MASTER_PORT: '7'}, groups: {chief: {resources: {gpu: 2}}, worker: {count: 2}}");
    Map<Integer, Map<String, String>> env = new HashMap<>();
    rig.attempts("ring")
        .forEach(
            attempt ->
                env.put(
                    attempt.id().task(), rig.inspect().launch(attempt.id()).orElseThrow().env()));

    assertThat(env.get(2))
        .contains(
            entry("CANDOR_RANK", "2"),
            entry("CANDOR_SIZE", "3"),
            entry("CANDOR_PEERS", "g.example,n.example,n.example"),
            entry("CANDOR_GROUP", "worker"),
            entry("CANDOR_GROUP_TASK", "1"),
            entry("PET_NODE_RANK", "2"),
            entry("PET_MASTER_ADDR", "g.example"),
            entry("MASTER_PORT", "7"));
    assertThat(env.get(0))
        .contains(
            entry("PET_NPROC_PER_NODE", "2"),
            entry("PET_MASTER_PORT", env.get(1).get("CANDOR_PORT")));
  }

  @Test
  void peersGoByRankWhicheverGroupWasPlacedFirst() {
    rig.node("g", "cpu=1,gpu=2")
        .submit("ring", "gang: true, groups: {chief: {}, worker: {resources: {gpu: 2}}}");

    assertThat(rig.attempts("ring"))
        .hasSize(2)
        .allSatisfy(
            attempt ->
                assertThat(rig.inspect().launch(attempt.id()).orElseThrow().env())
                    .contains(
                        entry("CANDOR_PEERS", "n.example,g.example"),
                        entry("MASTER_ADDR", "n.example")));
  }
}
