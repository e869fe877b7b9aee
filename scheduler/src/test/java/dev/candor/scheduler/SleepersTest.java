package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.Termination;
import dev.candor.model.job.WaitReason;
import dev.candor.scheduler.backlog.Sleepers;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Requests that no pass has looked at for a while still notice all that bears on them. */
class SleepersTest {
  private final Rig rig =
      Rig.withNode(
          """
      preemption: {rules: [priority], after: 0s}
      queues: {default: {max: {cpu: 6}, max_priority: 9}, other: }
      """,
          "cpu=8,memory=64Gi");

  @BeforeEach
  void letThemFallAsleep() {
    rig.submit("hog", "resources: {cpu: 1, memory: 50Gi}")
        .submit("lodger", "resources: {cpu: 1, memory: 10Gi}");
    for (int gibibytes : List.of(30, 10, 20)) {
      rig.submit("wants" + gibibytes, "resources: {cpu: 2, memory: %dGi}".formatted(gibibytes));
    }
    for (int i = 0; i < 4; i++) {
      rig.submit("short" + i, "queue: other, time_limit: 1s, resources: {cpu: 1}")
          .end("short" + i, Termination.SUCCEEDED);
    }
    assertThat(
            rig.scheduler.cluster().shapes().cohorts().sleepers().stream()
                .flatMap(Sleepers::cohorts))
        .hasSize(3);
  }

  @Test
  void freedRoomWakesOnlyThoseThatItCouldHelp() {
    rig.cancel("wants30").end("lodger", Termination.SUCCEEDED);

    assertThat(rig.attempts("wants10")).hasSize(1);
    assertThat(
            rig.scheduler.cluster().shapes().cohorts().sleepers().stream()
                .flatMap(Sleepers::cohorts))
        .hasSize(1);
  }

  @Test
  void aLimitThatIsReachedBecomesTheirReason() {
    rig.submit("wide", "priority: 1, resources: {cpu: 4}");

    assertThat(rig.status("wants20").waiting().reason()).isEqualTo(WaitReason.QUEUE_LIMIT);
  }

  @Test
  void aNewNodeTakesThem() {
    rig.node("second", "cpu=8,memory=64Gi");

    assertThat(rig.nodesOf("wants30")).containsExactly("second");
  }

  @Test
  void aJobOfHigherPriorityThatJoinsOnePreempts() {
    rig.after("1h").submit("urgent", "priority: 9, resources: {cpu: 2, memory: 20Gi}");

    assertThat(rig.victims()).containsExactly("hog");
  }
}
