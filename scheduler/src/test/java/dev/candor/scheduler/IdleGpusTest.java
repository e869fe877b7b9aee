package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.text.Durations;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdleGpusTest {
  private final Rig rig =
      Rig.withNode(
          "queues: {default: , lab: {idle_gpus: {warn_after: 1h, stop_after: 2h}, queues: {a: , free: {idle_gpus: off}, mild: {idle_gpus: {warn_after: 1h}}}}}",
          "cpu=4,gpu=4");

  private Rig idleFor(String job, String time) {
    return rig.step(
        s ->
            rig.attempts(job)
                .forEach(
                    attempt ->
                        s.gpusIdle(attempt.id(), Durations.parse(time).toMillis(), rig.now)));
  }

  private Optional<String> warning(String job) {
    return rig.inspect().idleWarning(rig.id(job));
  }

  @Test
  void aTaskIsWarnedOnceAndThenStopped() {
    rig.submit("job", "queue: lab.a, count: 2, resources: {gpu: 1}").after("59m");
    idleFor("job", "59m").after("1m");
    assertThat(warning("job")).isEmpty();

    idleFor("job", "1h").after("59m");
    idleFor("job", "119m");
    assertThat(warning("job"))
        .contains(
            "the GPUs of task 0 have been idle for 1h59m; unless it uses them, queue lab.a stops it in 1m");
    assertThat(rig.events(Event.GpusIdle.class)).hasSize(1);
    assertThat(rig.stopping()).isEmpty();

    rig.after("1m");
    idleFor("job", "2h").obeyStops();
    assertThat(rig.status("job").terminations()).containsOnly(Map.entry(Termination.GPU_IDLE, 2L));
    assertThat(rig.standing("job")).isEqualTo("failed");
  }

  @Test
  void useLiftsTheWarningAndALateOneStillGivesTheWholeNotice() {
    rig.submit("job", "queue: lab.a, resources: {gpu: 1}").after("1h");
    idleFor("job", "1h");
    idleFor("job", "0s").after("5h");
    assertThat(warning("job")).isEmpty();

    idleFor("job", "5h").after("59m");
    idleFor("job", "359m").after("1m");
    assertThat(rig.stopping()).isEmpty();
    idleFor("job", "6h");
    assertThat(rig.victims()).containsExactly("job");
  }

  @ParameterizedTest
  @CsvSource({"default, false", "lab.free, false", "lab.mild, true"})
  void otherQueuesStopNothing(String queue, boolean warns) {
    rig.submit("job", "resources: {gpu: 1}, queue: " + queue).after("5h");
    idleFor("job", "5h").after("5h");
    idleFor("job", "10h");

    assertThat(rig.stopping()).isEmpty();
    assertThat(warning("job").isPresent()).isEqualTo(warns);
  }

  @Test
  void aStopWithNoWarningIsRefused() {
    assertThatThrownBy(
            () -> rig.configure("queues: {a: {idle_gpus: {warn_after: 1h, stop_after: 1h}}}"))
        .hasMessageContaining("must be longer than warn_after");
  }
}
