package dev.candor.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.candor.model.api.QueueView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.resource.Resources;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueuesTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void priorityThenAgeWithOrWithoutARestart(boolean restart) {
    Rig rig = Rig.withNode("{}", "cpu=1").submit("busy", "");
    rig.submit("p10", "priority: 10")
        .submit("p90-early", "priority: 90")
        .submit("p50", "priority: 50")
        .submit("p90-late", "priority: 90");
    if (restart) {
      rig.restart("1s");
    }

    Stream.of("busy", "p90-early", "p90-late", "p50", "p10")
        .forEach(job -> rig.end(job, Termination.SUCCEEDED));

    assertThat(rig.tables.ended).hasSize(5);
  }

  @Test
  void pastUseSurvivesARestartAndHalvesInAWeek() {
    Rig rig = Rig.withNode("{}", "cpu=1").submitAs("heavy", "first", "").after("7d").restart("0s");
    assertThat(rig.queue("default").standing()).isCloseTo(1.5, within(1e-9));

    rig.submitAs("heavy", "more", "")
        .submitAs("light", "new", "")
        .end("first", Termination.SUCCEEDED);

    assertThat(rig.standing("new")).isEqualTo("running");
  }

  @Test
  void aJobThatHasWaitedADayGoesAheadWhateverItsStanding() {
    Rig rig =
        Rig.withNode("{}", "cpu=1")
            .submitAs("heavy", "first", "")
            .after("7d")
            .submitAs("other", "blocker", "")
            .end("first", Termination.SUCCEEDED);
    rig.submitAs("heavy", "old", "")
        .after("24h")
        .submitAs("light", "new", "")
        .end("blocker", Termination.SUCCEEDED);

    assertThat(rig.standing("old")).isEqualTo("running");
  }

  @Test
  void useIsZeroAfterJobsEndAndTheServerRestarts() {
    Rig rig =
        Rig.withNode("queues: {default: {max: {cpu: 2}}}", "cpu=8")
            .submit("good", "")
            .submit("bad", "");
    rig.end("good", Termination.SUCCEEDED)
        .end("bad", Termination.FAILED)
        .restart("1s")
        .submit("next", "resources: {cpu: 2}");

    assertThat(rig.standing("next")).isEqualTo("running");
  }

  @Test
  void cancellingAPartlyRunningJobLeaksNoQuota() {
    Rig rig =
        Rig.withNode("queues: {default: {user_max: {cpu: 2}}}", "cpu=8")
            .submit("three", "count: 3");
    assertThat(rig.standing("three"))
        .isEqualTo(
            "user_limit: it needs 1 CPU, but user ann in queue default has a limit of 2, with 2 in use");

    rig.cancel("three").obeyStops().submit("next", "resources: {cpu: 2}");

    assertThat(rig.status("three").tasks()).isEqualTo(new TaskCounts(0, 0, 0, 0, 3));
    assertThat(rig.standing("next")).isEqualTo("running");
  }

  @Test
  void aLoweredLimitStopsNothingAndStillCountsAfterARestart() {
    Rig rig =
        Rig.withNode("{}", "cpu=8")
            .submit("four", "count: 4")
            .configure("queues: {default: {max: {cpu: 2}}}")
            .restart("1s")
            .submit("next", "");

    assertThat(rig.attempts("four")).hasSize(4);
    assertThat(rig.queue("default").overLimit()).isTrue();
    assertThat(rig.standing("next")).contains("it needs 1 CPU,", "a limit of 2, with 4 in use");
  }

  @Test
  void aLeafThatHoldsJobsCanBeNeitherRemovedNorSplit() {
    Rig rig = Rig.withNode("queues: {lab: }", "cpu=1").submit("a", "queue: lab");

    assertThatThrownBy(() -> rig.configure("{}"))
        .hasMessageStartingWith("queue lab still holds 1 job, so it cannot be removed");
    assertThatThrownBy(() -> rig.configure("queues: {lab: {queues: {x: }}}"))
        .hasMessageContaining("given queues of its own");
    assertThat(rig.queue("lab").runningJobs()).isEqualTo(1);
    assertThat(rig.end("a", Termination.SUCCEEDED).configure("{}").inspect().queues())
        .extracting(QueueView::name)
        .containsExactly("default");
  }

  @Test
  void aCapOnRunningJobsLetsARunningJobGoOn() {
    Rig rig =
        Rig.withNode("queues: {default: {max_running_jobs: 1}}", "cpu=8")
            .submit("first", "count: 3")
            .submit("second", "");

    assertThat(rig.attempts("first")).hasSize(3);
    assertThat(rig.standing("second"))
        .isEqualTo("queue_limit: queue default is at its limit: 1 of 1 job running");
  }

  @Test
  void aNamedUsersLimitReplacesEveryonesOwn() {
    Rig rig =
        Rig.withNode(
            "queues: {default: {user_max: {cpu: 1}, user_max_running_jobs: 1, users: {boss: {max: {cpu: 3}}}}}",
            "cpu=8");
    rig.submitAs("boss", "big", "count: 5")
        .submit("small", "count: 5")
        .submitAs("boss", "more", "resources: {cpu: 0, memory: 1Gi}")
        .node("m", "memory=1Gi");

    assertThat(rig.attempts("big")).hasSize(3);
    assertThat(rig.attempts("small")).hasSize(1);
    assertThat(rig.standing("more"))
        .isEqualTo("user_limit: user boss in queue default is at its limit: 1 of 1 job running");
  }

  @Test
  void percentagesAreOfTheParentAndFollowTheCluster() {
    Rig rig =
        Rig.withNode(
                "queues: {a: {guarantee: 50%, max: 80%, queues: {x: {guarantee: {cpu: 1%}, max: 50%, user_max: 50%}}}}",
                "cpu=50")
            .node("m", "cpu=50");

    assertThat(rig.queue("a.x"))
        .extracting(QueueView::guarantee, QueueView::max, QueueView::userMax)
        .containsExactly(
            Resources.parse("cpu=0.5"), Resources.parse("cpu=40"), Resources.parse("cpu=20"));

    rig.step(s -> s.nodeLost("m", "silent", 0));

    assertThat(rig.queue("a"))
        .extracting(QueueView::guarantee, QueueView::max)
        .containsExactly(Resources.parse("cpu=25"), Resources.parse("cpu=80"));
  }

  @Test
  void theQueuesTermsShapeTheJobAndTheOriginalIsKept() {
    Rig rig =
        Rig.withNode(
                "queues: {default: {quantum: {memory: 15Gi}, default_time_limit: 1h}}",
                "cpu=8,memory=64Gi")
            .submit("a", "resources: {memory: 28Gi}");
    Job job = rig.status("a").job();

    assertThat(job.spec().group(0))
        .extracting(GroupSpec::resources, GroupSpec::timeLimit)
        .containsExactly(Resources.parse("cpu=1,memory=30Gi"), Duration.ofHours(1));
    assertThat(job.asked().group(0).resources()).isEqualTo(Resources.parse("cpu=1,memory=28Gi"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      queue: lab.visoin                  | queue: no queue is named "lab.visoin"; did you mean "lab.vision"?
      queue: lab                         | queue: lab only holds other queues, and takes no jobs; choose one of lab.vision
      priority: 0                        | queue: none is given, and there is no leaf queue named default; choose one of lab.vision, ops
      queue: ops                         | queue: ann is not among the submitters of queue ops
      queue: lab.vision, priority: 6     | priority: 6 is above the max_priority of queue lab.vision, which is 5
      queue: lab.vision, time_limit: 3h  | time_limit: 3h is above the max_time_limit of queue lab.vision, which is 2h
      queue: lab.vision, grace: 300d     | grace: 300d is above the max_grace of queue lab.vision, which is 1h
          queue: lab.vision, after: 99       | after: there is no job 99
      """)
  void aJobAgainstTheQueuesTermsIsRefused(String fields, String message) {
    Rig rig =
        new Rig(
            "queues: {lab: {max_priority: 5, max_time_limit: 2h, queues: {vision: }}, ops: {submitters: [root]}}");

    assertThatThrownBy(() -> rig.submit("a", fields))
        .isInstanceOf(Refusal.class)
        .hasMessage(message);
    assertThat(rig.step(_ -> {}).events).isEmpty();
  }

  @Test
  void placementRulesChooseTheFirstQueueThatExistsAndIsOpen() {
    Rig rig =
        new Rig(
            """
        queues: {default: , ops: {submitters: [root]}, teams: {queues: {red: }}, users: {queues: {bob: }}}
        placement:
          - {labels: {tier: ops}, queue: ops}
          - {queue: "teams.{label.team}"}
          - {queue: "users.{user}"}
          - {users: [cy], queue: teams.red}
        """);
    rig.submitAs("root", "a", "labels: {tier: ops}")
        .submit("b", "labels: {tier: ops, team: red}")
        .submitAs("bob", "c", "labels: {team: blue}");
    rig.submitAs("cy", "d", "").submit("e", "").submitAs("bob", "f", "queue: default");

    assertThat(rig.tables.jobs.values())
        .extracting(Job::queue)
        .containsExactly("ops", "teams.red", "users.bob", "teams.red", "default", "default");
  }

  @Test
  void aQueueWithNoGuaranteeBorrowsOnlyWhatAnotherCouldTakeBack() {
    Rig rig =
        Rig.withNode(
            """
    queues:
      lab: {guarantee: {cpu: 6}, queues: {own: {guarantee: {cpu: 2}}, rest: }}
      plain: {queues: {sure: {guarantee: {cpu: 1}}, unsure: }}
    """,
            "cpu=16,memory=8Gi");
    for (String queue : List.of("lab.own", "lab.rest", "plain.sure", "plain.unsure")) {
      rig.submit(queue, "queue: " + queue + ", resources: {cpu: 2, memory: 1Gi}");
    }

    assertThat(
            Stream.of("lab", "lab.own", "lab.rest", "plain", "plain.sure", "plain.unsure")
                .map(queue -> rig.queue(queue).borrowed()))
        .containsExactly(
            Resources.NONE,
            Resources.NONE,
            Resources.parse("cpu=2"),
            Resources.parse("cpu=3"),
            Resources.parse("cpu=1"),
            Resources.parse("cpu=2"));
  }
}
