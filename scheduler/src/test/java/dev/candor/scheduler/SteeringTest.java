package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.JobChange;
import dev.candor.model.task.TaskList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SteeringTest {
  private final Rig rig =
      Rig.withNode("queues: {default: {max_time_limit: 2h, max_priority: 3}}", "cpu=2");

  private Rig update(String job, String change, boolean admin) {
    return rig.step(s -> s.update(rig.id(job), JobChange.parse(change), "ann", admin, rig.now));
  }

  @Test
  void onlyAnAdminGivesMoreTimeThanTheQueueAllows() {
    rig.submit("a", "time_limit: 1h").after("30m");

    assertThatThrownBy(() -> update("a", "time_limit: 3h", false))
        .hasMessageContaining("max_time_limit");
    assertThatThrownBy(() -> update("a", "time_limit: 20m", true))
        .hasMessageContaining("has run for 30m");
    assertThatThrownBy(() -> update("a", "priority: 4", false))
        .hasMessageContaining("max_priority");
    update("a", "time_limit: 5h", true).restart("1s");
    update("a", "priority: 3", false);
    update("a", "time_limit: 4h", false);

    assertThat(rig.status("a").job().spec().groups().getFirst().timeLimit()).hasHours(4);
  }

  @Test
  void aLimitIsNotCutToBelowItsWarning() {
    rig.submit("a", "time_limit: 1h, warn: USR1@10m");

    assertThatThrownBy(() -> update("a", "time_limit: 5m", true))
        .hasMessageContaining("would not come after the task's start");
  }

  @ParameterizedTest
  @EnumSource(names = {"SUCCEEDED", "FAILED", "TIMED_OUT", "SIGNALED"})
  void aRequeueWinsOverTheEndThatFollowsItEvenAcrossARestart(Termination end) {
    rig.submit("a", "")
        .step(s -> s.requeue(rig.id("a"), null, "ann", rig.now))
        .restart("1s")
        .end("a", end);

    assertThat(rig.events(Event.AttemptEnded.class).getLast().outcome().termination())
        .isEqualTo(Termination.REQUEUED);
    assertThat(rig.standing("a")).isEqualTo("running");
    assertThat(rig.end("a", Termination.SUCCEEDED).standing("a")).isEqualTo("succeeded");
  }

  @Test
  void aCancelWinsOverARequeue() {
    rig.submit("a", "count: 2")
        .step(s -> s.requeue(rig.id("a"), null, "ann", rig.now))
        .step(s -> s.cancelTasks(rig.id("a"), TaskList.parse("0"), "ann", rig.now))
        .restart("1s")
        .obeyStops();

    assertThat(rig.attempts("a")).map(attempt -> attempt.id().task()).containsExactly(1);
  }

  @Test
  void aGangIsRequeuedWholeAndNoPartOfItIsCancelled() {
    rig.submit("a", "count: 2, gang: true");

    assertThatThrownBy(
            () -> rig.step(s -> s.cancelTasks(rig.id("a"), TaskList.parse("1"), "ann", rig.now)))
        .hasMessageContaining("is a gang");
    rig.step(s -> s.requeue(rig.id("a"), TaskList.parse("1"), "ann", rig.now));
    assertThat(rig.victims()).containsExactly("a", "a");
    assertThat(rig.obeyStops().attempts("a")).hasSize(2);
  }

  @Test
  void aTaskFollowsAJobThatHasEnded() {
    rig.submit("a", "count: 2").end("a", Termination.FAILED).end("a", Termination.SUCCEEDED);

    rig.submit("b", "count: 2, after_each: [1]").restart("1s");

    assertThat(rig.attempts("b")).map(attempt -> attempt.id().task()).containsExactly(1);
  }
}
