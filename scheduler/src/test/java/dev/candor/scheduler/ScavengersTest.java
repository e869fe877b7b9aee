package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.candor.model.attempt.Termination;
import dev.candor.model.config.Config;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.job.JobChange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScavengersTest {
  private static Rig rig(String rules, String node) {
    return Rig.withNode(
        """
      preemption: {rules: [%s], after: 10s}
      queues:
        owner: {guarantee: {cpu: 2}}
        dept: {max: {cpu: 6}, queues: {team: {}, spare: {scavenger: true, weight: 1000}}}
      """
            .formatted(rules),
        node);
  }

  @Test
  void itGoesFirstThoughItLosesMoreAndOneClaimHasOneVictim() {
    Rig rig =
        rig("guarantee, fair_share", "cpu=4")
            .submit("spare", "queue: dept.spare, count: 2")
            .after("5h")
            .submit("borrower", "queue: dept.team, count: 2")
            .after("1m");

    rig.submit("owner", "queue: owner").after("10s");

    assertThat(rig.victims()).containsExactly("spare");
    assertThat(rig.stopping().getFirst().stop().beneficiary().rule())
        .isEqualTo(PreemptionRule.SCAVENGER);
    assertThat(rig.obeyStops().after("1h").victims()).isEmpty();
  }

  @Test
  void aClaimWaitsForOneThatIsTooYoungAndStopsNoOtherMeanwhile() {
    Rig rig =
        rig("guarantee", "cpu=3")
            .submit("borrower", "queue: dept.team, resources: {cpu: 2}")
            .after("1m")
            .submit("owner", "queue: owner, resources: {cpu: 2}, time_limit: 2h")
            .after("5s");
    // It keeps its age, and asks for what no node has while the scavenger starts.
    rig.step(
            s ->
                s.update(
                    rig.id("owner"),
                    JobChange.parse("resources: {cpu: 2, seat: 1}"),
                    "ann",
                    false,
                    rig.now))
        .submit("spare", "queue: dept.spare")
        .step(
            s ->
                s.update(
                    rig.id("owner"),
                    JobChange.parse("resources: {cpu: 1, seat: 0}"),
                    "ann",
                    false,
                    rig.now));

    assertThat(rig.after("9s").victims()).isEmpty();
    assertThat(rig.why("owner").message())
        .contains("scavenger queues are preempted first", "can be stopped in 1s");
    assertThat(rig.after("1s").victims()).containsExactly("spare");
  }

  @Test
  void itGivesWayWithNoRulesAndUnderASharedMax() {
    Rig rig =
        rig("", "cpu=16")
            .submit("spare", "queue: dept.spare, count: 9")
            .submit("team", "queue: dept.team, resources: {cpu: 2}");

    assertThat(rig.standing("team")).startsWith("queue_limit");
    assertThat(rig.after("10s").stopping()).hasSize(2);
    assertThat(rig.obeyStops().standing("team")).isEqualTo("running");
  }

  @Test
  void itComesLastCountsAgainstNobodyAndStopsNobody() {
    Rig rig =
        rig("guarantee, fair_share, priority, defragmentation", "cpu=4")
            .submit("spare", "queue: dept.spare, count: 4, time_limit: 30d")
            .after("3d");

    assertThat(rig.queue("dept").standing()).isZero();
    assertThat(rig.queue("dept.spare").standing()).isGreaterThan(1);
    rig.cancel("spare")
        .submit("more", "queue: dept.spare, count: 4")
        .submit("team", "queue: dept.team, count: 5")
        .obeyStops()
        .after("2d");
    assertThat(rig.attempts("team")).hasSize(4);
    assertThat(rig.victims()).isEmpty();
  }

  @Test
  void aWideJobKeepsItsPlaceAmongScavengersThatNeverEnd() {
    Rig rig =
        rig("", "cpu=6")
            .submit("spare", "queue: dept.spare, count: 4")
            .after("2d")
            .submit("busy", "queue: owner, resources: {cpu: 2}, time_limit: 1h")
            .submit("wide", "queue: owner, resources: {cpu: 6}, time_limit: 1h")
            .submit("long", "queue: owner, time_limit: 2h")
            .after("1m");

    assertThat(rig.victims()).isEmpty();
    assertThat(rig.why("long").message())
        .endsWith("the room that jobs in scavenger queues hold is kept for a job ahead of it");
    assertThat(
            rig.submit("short", "queue: owner, resources: {cpu: 2}, time_limit: 10m")
                .after("10s")
                .stopping())
        .hasSize(2);
    rig.obeyStops()
        .end("short", Termination.SUCCEEDED)
        .end("busy", Termination.SUCCEEDED)
        .obeyStops();
    assertThat(rig.standing("wide")).isEqualTo("running");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"guarantee: {cpu: 1}", "preemptible: false", "queues: {a: {scavenger: false}}"})
  void whatWouldShieldItIsRefused(String setting) {
    assertThatThrownBy(
            () -> Config.parse("queues: {spare: {scavenger: true, %s}}".formatted(setting)))
        .hasMessageContaining("a scavenger");
  }
}
