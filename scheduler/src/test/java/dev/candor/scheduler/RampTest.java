package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import org.junit.jupiter.api.Test;

class RampTest {
  private final Rig rig =
      Rig.withNode(
          "{preemption: {after: 1s}, queues: {default: {guarantee: {cpu: 16}}, guest: {}}}",
          "cpu=16");

  @Test
  void eachSuccessOrFirstCheckpointDoublesItsTasks() {
    rig.submit("sweep", "count: 100, ramp: true");

    assertThat(rig.standing("sweep"))
        .isEqualTo(
            "ramping: it ramps up, and may run 1 task so far; that doubles when one succeeds or saves its first checkpoint");
    assertThat(rig.end("sweep", Termination.SUCCEEDED).restart("1s").attempts("sweep")).hasSize(2);
    AttemptId first = rig.attempts("sweep").getFirst().id();
    assertThat(rig.checkpoint(first).after("1s").checkpoint(first).attempts("sweep")).hasSize(4);
    assertThat(rig.end(first, Termination.SUCCEEDED).attempts("sweep"))
        .as("one task is one proof")
        .hasSize(4);
  }

  @Test
  void aJobThatCannotWorkPreemptsForOneTaskOnly() {
    rig.submit("guest", "queue: guest, count: 16")
        .after("1m")
        .submit("broken", "count: 16, ramp: true")
        .after("1m");

    assertThat(rig.stopping()).hasSize(1);
    rig.obeyStops().end("broken", Termination.FAILED).after("1m");
    assertThat(rig.attempts("broken")).hasSize(1);
    assertThat(rig.attempts("guest")).hasSize(15);
  }

  @Test
  void aGangCannotRamp() {
    assertThatThrownBy(() -> rig.submit("gang", "count: 2, gang: true, ramp: true"))
        .hasMessageContaining("cannot be used with a gang");
  }
}
