package dev.candor.simulator.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.api.DryRunView;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.Config;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.WaitReason;
import dev.candor.model.pod.Application;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import dev.candor.scheduler.Pods;
import dev.candor.scheduler.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AdviserTest {
  private static final String OWNERS =
      "preemption: {after: 30s}\nqueues: {default: , owner: {guarantee: {cpu: 2}}}";

  private static Instant at(String time) {
    return Instant.EPOCH.plus(Durations.parse(time));
  }

  private static void remember(Bench bench, String user, String fields, String ran) {
    Job job =
        new Job(
            99,
            new Submitter(user, false, null),
            "default",
            0,
            Bench.specs(fields).getFirst(),
            null,
            List.of());
    bench.scheduler.recall(
        job,
        new Attempt(new AttemptId(99, 0, 1, 0), "n", Resources.NONE, List.of(), 0),
        Termination.SUCCEEDED,
        Durations.parse(ran).toMillis());
  }

  @Test
  void thoseAheadAreCountedByWhatPutsThemThere() {
    Bench bench =
        new Bench("{}")
            .node("n", "cpu=4")
            .submitAs("cy", "resources: {cpu: 4}, time_limit: 1h")
            .submit("time_limit: 2h")
            .submitAs("bo", "time_limit: 10m")
            .submitAs("di", "resources: {cpu: 4}, time_limit: 2h");

    assertThat(bench.why(2).ahead())
        .containsOnly(entry(WhyView.Precedence.SHORTER, 1), entry(WhyView.Precedence.LARGER, 1));
  }

  @Test
  void oneQuestionGivesPositionBlockersAndStart() {
    Bench bench =
        new Bench("{}")
            .node("n", "cpu=1")
            .submitAs("bob", "name: a, time_limit: 100s")
            .submit("time_limit: 50s")
            .submit("");

    WhyView why = bench.why(3);

    assertThat(why)
        .extracting(WhyView::position, WhyView::blockers, WhyView::estimatedStart)
        .containsExactly(2, List.of("1", "2"), at("150s"));
    assertThat(why.ahead()).containsOnly(entry(WhyView.Precedence.AGE, 1));
    assertThat(why.holders())
        .containsExactly(
            new WhyView.Holder(
                "1", "a", "bob", "default", 1, Resources.parse("cpu=1"), at("100s")));
  }

  @Test
  void thoseAheadAreCountedByWhyTheyAre() {
    Bench bench =
        new Bench("{}")
            .node("n", "cpu=1")
            .submit("")
            .submit("")
            .submit("")
            .submitAs("bob", "")
            .submit("priority: 1");

    assertThat(bench.why(3).ahead())
        .containsOnly(
            entry(WhyView.Precedence.PRIORITY, 1),
            entry(WhyView.Precedence.STANDING, 1),
            entry(WhyView.Precedence.AGE, 1));
  }

  @Test
  void anotherUsersPriorityIsAheadOnlyWhereItIsGranted() {
    for (boolean granted : List.of(false, true)) {
      Bench bench =
          new Bench(granted ? "queues: {default: {max_priority: 9}}" : "{}")
              .node("n", "cpu=1")
              .submit("time_limit: 1m")
              .submit("priority: 9, time_limit: 1m")
              .submitAs("bob", "time_limit: 1m");

      assertThat(bench.why(3))
          .extracting(WhyView::position, WhyView::estimatedStart)
          .containsExactly(granted ? 2 : 1, at(granted ? "2m" : "1m"));
      assertThat(bench.why(2).notes())
          .isEqualTo(
              granted
                  ? List.of()
                  : List.of(
                      "in queue default, its priority puts it ahead of only the other jobs of user ann"));
    }
  }

  @Test
  void aJobStandsNoBetterThanThoseThatItsUserPutBeforeIt() {
    Bench bench = new Bench("{}").submit("").submitAs("bob", "").submit("priority: 1");
    bench.node("n", "cpu=1").step(s -> s.drain("n", null, "ops", 0));
    bench.submitAs("cy", "").submitAs("dee", "").submitAs("cy", "priority: 1");

    assertThat(Stream.of(3, 1, 5, 6, 4).map(job -> bench.why(job).position()))
        .containsExactly(1, 2, 3, 4, 5);
  }

  @Test
  void everyObstacleBehindTheReasonIsListed() {
    Bench bench =
        new Bench("queues: {default: {max: {cpu: 1}, user_max: {cpu: 1}}}")
            .node("n", "cpu=1")
            .submit("")
            .submit("after: 1")
            .step(s -> s.hold(2, "ann", 0));

    WhyView why = bench.why(2);

    assertThat(why.obstacles())
        .extracting(WhyView.Obstacle::reason)
        .containsExactly(
            WaitReason.DEPENDENCY,
            WaitReason.QUEUE_LIMIT,
            WaitReason.USER_LIMIT,
            WaitReason.RESOURCES);
    assertThat(why.outlook()).isEqualTo(WhyView.Outlook.NEEDS_RELEASE);
  }

  @Test
  void pastRunsSetTheExpectedStartAndLimitsTheOther() {
    Bench bench = new Bench("{}").node("n", "cpu=1").submitAs("bob", "time_limit: 10h").submit("");
    remember(bench, "bob", "time_limit: 10h", "20m");
    assertThat(bench.why(2))
        .extracting(WhyView::estimatedStart, WhyView::startByLimits)
        .containsExactly(at("20m"), at("10h"));

    assertThat(bench.after("30m").why(2).estimatedStart())
        .as("once it has outlasted every past run")
        .isEqualTo(at("10h"));
  }

  @Test
  void thereIsNoForecastOnlyWhereABlockerHasNeitherHistoryNorLimit() {
    Bench bench =
        new Bench("{}")
            .node("n", "cpu=1")
            .submitAs("bob", "name: notebook")
            .submit("")
            .submit("after: 2");
    assertThat(Stream.of(2, 3).map(job -> bench.why(job).forecastMessage()))
        .containsOnly(
            "it is not known when the jobs in its way will end: job 1 (notebook) has no time limit, and its user has no past runs");

    remember(bench, "bob", "name: notebook", "1h");

    assertThat(bench.why(2))
        .extracting(WhyView::estimatedStart, WhyView::startByLimits, WhyView::forecastMessage)
        .containsExactly(
            at("1h"),
            null,
            "it is not known when the jobs in its way will end: job 1 (notebook) has no time limit");
  }

  @Test
  void remediesReadAsAdvice() {
    Bench bench =
        new Bench(OWNERS)
            .node("n", "cpu=4,memory=28Gi")
            .node("spare", "cpu=4,memory=64Gi")
            .step(s -> s.drain("spare", null, "ops", 0));
    bench
        .submit("resources: {cpu: 2, memory: 16Gi}, time_limit: 41m")
        .submit("resources: {cpu: 2, memory: 16Gi}, time_limit: 1h")
        .submit("resources: {memory: 12800Mi}, time_limit: 9h");
    assertThat(bench.why(2).remedies())
        .extracting(WhyView.Remedy::message, WhyView.Remedy::command)
        .containsExactly(
            tuple("with 12 GiB of memory it starts now", "candor update 2 --memory 12Gi"),
            tuple("if an admin resumes spare, it starts now", "candor resume spare"));

    bench =
        new Bench(OWNERS)
            .node("n", "cpu=4")
            .submit("resources: {cpu: 2}, time_limit: 41m")
            .submit("resources: {cpu: 4}, time_limit: 1h")
            .submit("time_limit: 9h");
    assertThat(bench.why(3).remedies())
        .extracting(WhyView.Remedy::message, WhyView.Remedy::change)
        .containsExactly(
            tuple("with a time limit of 40m it starts now", Map.of("time_limit", "40m")),
            tuple("in queue owner it starts now", Map.of("queue", "owner")));
  }

  @Test
  void aJobThatCanNeverStartIsToldWhatWouldFit() {
    WhyView why =
        new Bench("{}")
            .node("n", "cpu=4")
            .submit("time_limit: 1h")
            .submit("resources: {cpu: 64}")
            .why(2);

    assertThat(why.outlook()).isEqualTo(WhyView.Outlook.NEVER);
    assertThat(why.remedies())
        .extracting(WhyView.Remedy::message)
        .containsExactly("with 4 CPUs it starts in 1h");
  }

  @Test
  void aDeepBacklogIsLeftOutAndNeverForecastWrongly() {
    String many = "jobs: [" + "{command: x, time_limit: 1s},".repeat(6_000) + "]";
    Bench bench = new Bench("{}").node("n", "cpu=1000").submit(many).submit(many);

    assertThat(bench.scheduler.inspect(0).snapshot().frozen().state().jobs()).hasSize(3_000);
    assertThat(bench.why(2_500).estimatedStart()).isEqualTo(at("2s"));
    assertThat(bench.why(12_000))
        .extracting(WhyView::position, WhyView::estimatedStart, WhyView::forecastMessage)
        .containsExactly(
            11_000, null, "it is too far back among the waiting jobs for a forecast to reach");
    assertThat(
            bench
                .adviser()
                .submit(Bench.specs("after: 12000"), new Submitter("ann", false, null), Map.of())
                .jobs())
        .singleElement()
        .extracting(DryRunView.Start::reason, DryRunView.Start::estimatedStart)
        .containsExactly(WaitReason.DEPENDENCY, null);
  }

  @Test
  void aDrySubmitNamesTheQueueTheStartAndTheVictimsAndChangesNothing() {
    Bench bench =
        new Bench(OWNERS).node("n", "cpu=2").submitAs("bob", "name: guest, count: 2").after("10m");
    bench.scheduler.checkpointed(new AttemptId(1, 0, 1, 1), 530_000);

    DryRunView dry =
        bench
            .adviser()
            .submit(
                Bench.specs("name: mine, queue: owner, resources: {cpu: 2}"),
                new Submitter("ann", false, null),
                Map.of());

    assertThat(dry.jobs())
        .extracting(
            DryRunView.Start::queue, DryRunView.Start::reason, DryRunView.Start::estimatedStart)
        .containsExactly(tuple("owner", WaitReason.RESOURCES, at("630s")));
    assertThat(dry.stopped())
        .containsExactly(
            new DryRunView.Stopped(
                "1",
                "guest",
                "bob",
                "default",
                2,
                at("630s"),
                Termination.PREEMPTED,
                PreemptionRule.GUARANTEE,
                ResourceSeconds.of(Resources.parse("cpu=1"), 730_000)));
    assertThat(bench.playOut(_ -> {})).isEmpty();
  }

  @Test
  void aDryDrainNamesWhoWouldWaitLongerAndWhatItsDeadlineWouldStop() {
    Bench bench =
        new Bench("{}")
            .node("a", "cpu=1")
            .node("b", "cpu=1")
            .submit("time_limit: 1h")
            .submit("time_limit: 3h")
            .submit("time_limit: 1h");

    DryRunView gentle = bench.adviser().drain("a", null);
    assertThat(gentle.jobs())
        .extracting(
            DryRunView.Start::job, DryRunView.Start::otherwise, DryRunView.Start::estimatedStart)
        .containsExactly(tuple("3", at("1h"), at("3h")));
    assertThat(gentle)
        .extracting(DryRunView::stopped, DryRunView::notes)
        .containsExactly(List.of(), List.of("a runs 1 task, whose time limits end within 1h"));

    assertThat(bench.adviser().drain("a", Duration.ofMinutes(10)).stopped())
        .extracting(
            DryRunView.Stopped::job,
            DryRunView.Stopped::termination,
            stopped -> stopped.lost().toString())
        .containsExactly(tuple("1", Termination.DRAINED, "600 cpu-seconds"));
  }

  @Test
  void aDryConfigurationNamesWhoWouldStartSoonerOrNever() {
    Bench bench =
        new Bench("queues: {default: {max: {cpu: 2}}}")
            .node("n", "cpu=4")
            .submit("resources: {cpu: 2}, time_limit: 1h")
            .submit("resources: {cpu: 2}");

    assertThat(bench.adviser().configure(Config.parse("{}")).jobs())
        .extracting(DryRunView.Start::otherwise, DryRunView.Start::estimatedStart)
        .containsExactly(tuple(at("1h"), at("0s")));
    DryRunView lowered =
        bench.adviser().configure(Config.parse("queues: {default: {max: {cpu: 1}}}"));
    assertThat(lowered.jobs())
        .singleElement()
        .extracting(DryRunView.Start::forecastMessage)
        .isEqualTo("it would still wait (queue_limit) after all running tasks had ended");
    assertThat(lowered.notes())
        .singleElement()
        .asString()
        .startsWith("queue default would hold more than its max");
    assertThatThrownBy(() -> bench.adviser().configure(Config.parse("queues: {other: }")))
        .isInstanceOf(Refusal.class);
  }

  @Test
  void aHopefulGuessHidesNeitherARemedyNorWhatADrainMayStop() {
    Bench bench =
        new Bench("{}")
            .node("n", "cpu=2")
            .submitAs("bob", "time_limit: 1h")
            .submit("resources: {cpu: 2}");
    remember(bench, "bob", "time_limit: 1h", "200ms");

    assertThat(bench.why(2).remedies())
        .extracting(WhyView.Remedy::message)
        .containsExactly("with 1 CPU it starts now");
    assertThat(bench.adviser().drain("n", Duration.ofMinutes(1)).stopped())
        .extracting(DryRunView.Stopped::job)
        .containsExactly("1");
  }

  @Test
  void aSmallerRequestIsOfferedThatStartsSoonerThoughNotNow() {
    Bench bench =
        new Bench("{}")
            .node("n", "cpu=8")
            .submit("resources: {cpu: 6}, time_limit: 1h")
            .submit("resources: {cpu: 2}, time_limit: 2h")
            .submit("resources: {cpu: 8}");

    assertThat(bench.why(3).remedies())
        .extracting(WhyView.Remedy::message)
        .containsExactly("with 6 CPUs it starts in 1h");
  }

  @Test
  void aPodsEndIsForecastFromItsOwnKind() {
    Bench bench = new Bench("{}");
    JobSpec brief = Bench.specs("image: a, time_limit: 1h, resources: {cpu: 1}").getFirst();
    GroupSpec lasting =
        Bench.specs("image: a, time_limit: 5h, resources: {cpu: 1}").getFirst().groups().getFirst();
    bench.node("first", "cpu=2").node("last", "cpu=1");
    bench.step(
        s -> {
          Pods pods = s.pods(0);
          JobSpec open = brief.withApplication(Application.plain("app"));
          long job = pods.open(open, new Submitter("ann", false, null), "a").id();
          pods.add(job, lasting, "b");
          pods.add(job, brief.groups().getFirst(), "c");
          pods.adopt(job, 0, "first");
          pods.adopt(job, 1, "first");
          pods.adopt(job, 2, "last");
        });
    bench.submit("node_selector: {name: last}, resources: {cpu: 1}");

    assertThat(bench.why(2).estimatedStart()).isEqualTo(at("1h"));
    assertThat(bench.adviser().drain("last", null).notes())
        .contains("last runs 1 task, whose time limits end within 1h");
  }
}
