package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.event.Event;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PreemptionTest {
  private static final String PRIORITY = "preemption: {rules: [priority], after: 0s}";
  private static final String GUARANTEE =
      "preemption: {after: 0s}\nqueues: {owner: {guarantee: {cpu: 4}}, guest: , fixed: {preemptible: false}}";

  @Test
  void aVictimHasOneEndWithAReceiptAndRerunsWithoutSpendingARetry() {
    Rig rig =
        Rig.withNode(PRIORITY, "cpu=2,seat=3")
            .submit("low", "resources: {cpu: 2, seat: 3}")
            .after("4s");
    rig.scheduler.checkpointed(rig.attempts("low").getFirst().id(), rig.now);
    rig.after("6s").submitAs("bob", "urgent", "priority: 1");
    assertThat(rig.standing("urgent"))
        .isEqualTo("preemption: 1 task of job 1 (low) is stopping to make room for it");
    assertThat(rig.stopping().getFirst().stop().message())
        .isEqualTo(
            "job 2 (urgent) of bob in queue default took its place, because its priority of 1 is above this job's 0");

    rig.after("2s").obeyStops();

    assertThat(rig.events(Event.AttemptEnded.class))
        .singleElement()
        .extracting(Event.AttemptEnded::receipt)
        .isEqualTo(
            new Receipt(
                new Beneficiary(2, "bob", "default", PreemptionRule.PRIORITY),
                12_000,
                ResourceSeconds.of(Resources.parse("cpu=2,seat=3"), 8_000)));
    assertThat(rig.end("urgent", Termination.SUCCEEDED).standing("low")).isEqualTo("running");
  }

  @Test
  void aVictimThatHadAlreadyExitedKeepsItsResultAndHasNoReceipt() {
    Rig rig =
        Rig.withNode(PRIORITY, "cpu=1")
            .submit("low", "")
            .after("5s")
            .submit("urgent", "priority: 1")
            .end("low", Termination.SUCCEEDED);

    assertThat(List.of(rig.standing("low"), rig.standing("urgent")))
        .containsExactly("succeeded", "running");
  }

  @Test
  void oneVictimIsEnoughEvenIfItIsSlowAndTheServerRestarts() {
    Rig rig =
        Rig.withNode(PRIORITY, "cpu=11")
            .submit("low", "count: 11")
            .after("1m")
            .submit("urgent", "priority: 1")
            .after("15s")
            .restart("1s")
            .after("15s");

    assertThat(rig.victims()).hasSize(1);
    assertThat(rig.standing("urgent")).startsWith("preemption: ");
    assertThat(rig.obeyStops().standing("urgent")).isEqualTo("running");
  }

  @Test
  void freedRoomIsKeptForTheClaimantUntilItIsCancelled() {
    Rig rig =
        Rig.withNode(GUARANTEE, "cpu=4")
            .submit("guests", "queue: guest, count: 8")
            .after("1m")
            .submit("owner", "queue: owner, resources: {cpu: 4}");
    rig.end("guests", Termination.PREEMPTED).end("guests", Termination.PREEMPTED);
    assertThat(rig.standing("guests"))
        .isEqualTo(
            "reserved: it fits, but the room is kept for job 2 (owner), which starts once the tasks that make room for it have stopped");

    assertThat(rig.cancel("owner").attempts("guests")).hasSize(4);
  }

  @Test
  void aClaimLapsesWhenItsNodeDrains() {
    Rig rig =
        Rig.withNode(PRIORITY, "cpu=1")
            .submit("low", "")
            .after("5s")
            .submit("urgent", "priority: 1");

    assertThat(rig.step(s -> s.drain("n", null, "ops", rig.now)).standing("urgent"))
        .startsWith("nodes_unavailable: ");
  }

  @Test
  void nothingDiesInVainAndWhySaysHowMuchCouldBeFreed() {
    Rig rig =
        Rig.withNode(GUARANTEE, "cpu=4")
            .submit("guest", "queue: guest, resources: {cpu: 3}")
            .submit("protected", "queue: fixed");
    rig.after("1m").submit("owner", "queue: owner, resources: {cpu: 4}");

    assertThat(rig.victims()).isEmpty();
    assertThat(rig.why("owner").message())
        .endsWith(
            "; on n, preemption could free only 3 of the 4 CPUs that it needs: job 2 (protected) is in queue fixed, which is not preemptible");
  }

  @Test
  void bothSidesWaitOutTheConfiguredDelay() {
    Rig rig =
        Rig.withNode("preemption: {rules: [priority], after: 30s}", "cpu=1")
            .submit("low", "")
            .submit("urgent", "priority: 1")
            .after("29s");
    assertThat(rig.why("urgent").message()).endsWith("; preemption will be tried in 1s");

    assertThat(rig.after("1s").victims()).containsExactly("low");
  }

  @Test
  void theCheapestSetWinsWhereTheCheapestVictimsWouldNot() {
    Rig rig =
        Rig.withNode(PRIORITY, "cpu=8")
            .submit("large", "resources: {cpu: 4}")
            .submit("small", "count: 4")
            .after("90s");
    rig.scheduler.checkpointed(rig.attempts("large").getFirst().id(), 30_000);

    assertThat(rig.submit("urgent", "priority: 1, resources: {cpu: 4}").victims())
        .containsExactly("large");
  }

  @Test
  void aGangTakesOneLargeVictimWhenThatLosesLessThanTwoSmallOnes() {
    Rig rig =
        new Rig(PRIORITY)
            .node("a", "cpu=2")
            .node("b", "cpu=2")
            .node("c", "cpu=4")
            .submit("small", "count: 2, resources: {cpu: 2}");
    rig.after("20s")
        .submit("large", "resources: {cpu: 4}")
        .after("80s")
        .submit("ring", "priority: 1, gang: true, count: 2, resources: {cpu: 2}");

    assertThat(rig.victims()).containsExactly("large");
  }

  @Test
  void aGangIsOneVictimAndAllItsMembersCount() {
    Rig rig =
        new Rig(PRIORITY)
            .node("a", "cpu=1")
            .node("b", "cpu=1")
            .submit("ring", "gang: true, count: 2")
            .after("1m")
            .submit("urgent", "priority: 1");
    assertThat(rig.victims()).containsExactly("ring", "ring");

    rig =
        new Rig(PRIORITY)
            .node("a", "cpu=3")
            .submit("single", "")
            .after("30s")
            .submit("ring", "gang: true, count: 2")
            .after("1m")
            .submit("urgent", "priority: 1");
    assertThat(rig.victims()).containsExactly("single");
  }

  @Test
  void queuesThatBothBorrowDoNotFight() {
    Rig rig =
        Rig.withNode(
            "preemption: {after: 0s}\nqueues: {a: {guarantee: {cpu: 3}}, b: {guarantee: {cpu: 3}}, c: }",
            "cpu=6");
    rig.submit("five", "queue: a, count: 5")
        .submit("one", "queue: c")
        .submit("more", "queue: a")
        .after("1h");

    assertThat(rig.victims()).isEmpty();
  }

  @Test
  void aLoneQueueWithATinyGuaranteeBorrowsEverything() {
    Rig rig =
        Rig.withNode(
                "queues: {a: {guarantee: 1%}, b: {guarantee: 19%}, c: {guarantee: 80%}}", "cpu=48")
            .submit("lone", "queue: a, count: 60")
            .after("1h");

    assertThat(rig.queue("a").guarantee()).isEqualTo(Resources.parse("cpu=0.48"));
    assertThat(rig.attempts("lone")).hasSize(48);
    assertThat(rig.victims()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.001", "1000000"})
  void extremeWeightsEvictOnlyUpToAnEvenSplit(String weight) {
    Rig rig =
        Rig.withNode(
            "preemption: {rules: [fair_share], after: 0s}\nqueues: {a: {weight: W}, b: {weight: W}}"
                .replace("W", weight),
            "cpu=8");
    rig.submit("a", "queue: a, count: 8")
        .after("1m")
        .submit("b", "queue: b, count: 8")
        .obeyStops()
        .after("1h");

    assertThat(rig.status("a").terminations()).containsOnly(entry(Termination.PREEMPTED, 4L));
    assertThat(rig.victims()).isEmpty();
  }

  @Test
  void noTaskIsStoppedThatCouldClaimItsRoomStraightBack() {
    Rig rig =
        Rig.withNode(
            "preemption: {after: 0s}\nqueues: {cores: {guarantee: {cpu: 4}}, cards: {guarantee: {gpu: 1}}}",
            "cpu=4,gpu=1");
    rig.submit("first", "queue: cores, resources: {cpu: 4, gpu: 1}")
        .after("1m")
        .submit("second", "queue: cards, resources: {cpu: 4, gpu: 1}");

    assertThat(rig.victims()).isEmpty();
    assertThat(rig.why("second").message()).contains("entitled to take the room back");
  }

  @Test
  void guaranteesThatChaseEachOtherInARingComeToRest() {
    Rig rig =
        Rig.withNode(
            "preemption: {after: 0s}\nqueues: {a: {guarantee: {x: 1}}, b: {guarantee: {y: 1}}, c: {guarantee: {z: 1}}}",
            "cpu=8,x=1,y=1,z=1");
    rig.submit("a", "queue: a, resources: {x: 1, y: 1}")
        .submit("b", "queue: b, resources: {y: 1, z: 1}")
        .submit("c", "queue: c, resources: {z: 1, x: 1}");

    for (int round = 0; round < 30; round++) {
      rig.after("2s").obeyStops();
    }

    assertThat(rig.after("2d").victims()).isEmpty();
    assertThat(rig.events(Event.StopOrdered.class)).hasSizeBetween(3, 10);
  }

  @Test
  void aTaskPastItsTimeLimitIsWaitedForAndNobodyIsStoppedInItsPlace() {
    Rig rig =
        Rig.withNode(PRIORITY, "cpu=2")
            .submit("overdue", "time_limit: 1m")
            .submit("other", "")
            .after("61s")
            .submit("urgent", "priority: 1");

    assertThat(rig.victims()).isEmpty();
    assertThat(rig.end("overdue", Termination.TIMED_OUT).standing("urgent")).isEqualTo("running");
  }

  @Test
  void aMovedTasksNewPlaceIsKeptForIt() {
    Rig rig =
        new Rig("preemption: {rules: [defragmentation], after: 0s}")
            .node("a", "cpu=2")
            .node("b", "cpu=2")
            .submit("sitters", "count: 3");
    rig.end("sitters", Termination.SUCCEEDED)
        .after("1m")
        .submit("whole", "resources: {cpu: 2}")
        .submit("opportunist", "priority: 9");
    assertThat(rig.standing("whole")).startsWith("defragmentation: ");
    assertThat(rig.standing("opportunist")).startsWith("reserved: ");

    rig.obeyStops();

    assertThat(rig.nodesOf("sitters")).containsExactly("b", "b");
    assertThat(rig.nodesOf("whole")).containsExactly("a");
  }

  @Test
  void anotherQueuesReservationDoesNotKeepAQueueFromItsGuarantee() {
    Rig rig =
        Rig.withNode(GUARANTEE, "cpu=8")
            .submit("sitter", "queue: guest, resources: {cpu: 6}, time_limit: 9h")
            .submit("wide", "queue: guest, priority: 1, resources: {cpu: 8}");

    assertThat(rig.submit("owner", "queue: owner, resources: {cpu: 2}").standing("owner"))
        .isEqualTo("running");
  }

  @Test
  void noClaimGetsPastACapOnRunningJobs() {
    Rig rig =
        Rig.withNode(
            PRIORITY + "\nqueues: {default: {max: {cpu: 4}, max_running_jobs: 1}}", "cpu=8");

    assertThat(rig.submit("low", "count: 4").after("1m").submit("urgent", "priority: 9").victims())
        .isEmpty();
  }

  @Test
  void aClaimantTakesOtherRoomRatherThanWaitForASlowVictim() {
    Rig rig =
        new Rig(PRIORITY)
            .node("a", "cpu=1")
            .node("b", "cpu=1")
            .submit("brief", "")
            .after("1s")
            .submit("stubborn", "")
            .after("1m")
            .submit("urgent", "priority: 1");
    assertThat(rig.victims()).containsExactly("stubborn");

    assertThat(rig.end("brief", Termination.SUCCEEDED).nodesOf("urgent")).containsExactly("a");
  }

  @Test
  void aClaimOnOneOfItsNodesDoesNotCostAGangItsReservation() {
    Rig rig =
        new Rig(GUARANTEE)
            .node("a", "cpu=4")
            .node("b", "cpu=4")
            .submit("guest", "queue: guest, resources: {cpu: 4}, time_limit: 100s");
    rig.submit("gang", "queue: guest, gang: true, count: 2, resources: {cpu: 4}")
        .submit("long", "queue: guest, time_limit: 10h")
        .node("a", "cpu=4", "id=a");

    rig.after("10s").submit("owner", "queue: owner, node_selector: {id: a}, time_limit: 10s");

    assertThat(rig.victims()).containsExactly("guest");
    assertThat(rig.standing("long")).startsWith("reserved: ");
  }

  @Test
  void aCoveredJobThatIsKeptFromFreeRoomTakesItsGuaranteeElsewhere() {
    Rig rig = new Rig(GUARANTEE).node("a", "cpu=2", "id=a").node("b", "cpu=2", "id=b");
    rig.submit("fixed", "queue: fixed, node_selector: {id: a}, time_limit: 10h")
        .submit("guests", "queue: guest, count: 2, node_selector: {id: b}")
        .after("1m");

    rig.submit("first", "queue: owner, resources: {cpu: 2}, node_selector: {id: a}")
        .submit("second", "queue: owner");

    assertThat(rig.victims()).containsExactly("guests");
  }

  @Test
  void anArrayTakesTheCheapestVictimsAcrossAllNodes() {
    Rig rig = new Rig(PRIORITY).node("a", "cpu=2").node("b", "cpu=2").node("c", "cpu=2");
    Stream.of("1", "2", "3", "4", "5", "6")
        .forEach(name -> rig.submit("low" + name, "").after("1m"));
    rig.scheduler.checkpointed(rig.attempts("low1").getFirst().id(), rig.now);

    assertThat(rig.submit("urgent", "priority: 1, count: 4").victims())
        .containsExactlyInAnyOrder("low1", "low6", "low5", "low4");
  }
}
