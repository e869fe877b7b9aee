package dev.candor.simulator.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.attempt.Termination;
import dev.candor.model.history.History;
import dev.candor.model.history.JobAction;
import dev.candor.model.history.PastAttempt;
import dev.candor.model.history.PastJob;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.resource.Resources;
import dev.candor.simulator.scenario.Change;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.ScenarioFile;
import dev.candor.simulator.scenario.SimulatedJob;
import dev.candor.simulator.scenario.SimulatedTask;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The rules for work whose end was not seen, and for what a virtual clock never shows. */
class RecordedJobsTest {
  private static final String NODE = "nodes: [{name: n, resources: {cpu: 1}}]\nuntil: 1000s\n";

  private static List<SimulatedJob> replayed(String scenario) {
    return HistoryScenario.of(new Recording(NODE + scenario).history()).jobs();
  }

  private static SimulatedTask.Run firstRun(SimulatedJob job) {
    return job.task(0).runs().getFirst();
  }

  @Test
  void unfinishedWorkTakesTheMedianOfTheLongerRuns() {
    List<SimulatedJob> jobs =
        replayed(
            """
            jobs:
              - {count: 4, tasks: {0: {runs: [{runs_for: 10s}]}, 1: {runs: [{runs_for: 50s}]}, 2: {runs: [{runs_for: 60s}]}, 3: {runs: [{runs_for: 70s}]}}}
              - {name: cancelled, at: 200s}
              - {name: limited, at: 300s, time_limit: 30s}
              - {name: running, at: 400s, user: other}
              - {name: waiting, at: 500s, user: other}
            changes: [{at: 220s, cancel: cancelled}, {at: 320s, cancel: limited}]
            """);
    assertThat(jobs.subList(1, 4))
        .extracting(job -> firstRun(job).runsFor())
        .containsExactly(60_000L, 30_000L, Scenario.NEVER);
    assertThat(jobs.getLast().runsFor()).isEqualTo(60_000);
  }

  @Test
  void aReceiptTellsWhatWasSaved() {
    String config = "{preemption: {rules: [priority], after: 1s}}";
    Recording real =
        new Recording(
            NODE
                + "config: %s\njobs: [{runs_for: 100s, checkpoint_every: 20s}, {at: 49s, priority: 1, runs_for: 5s}]"
                    .formatted(config));
    Scenario scenario = HistoryScenario.of(Recording.under(real.history(), Map.of(0L, config)));
    assertThat(firstRun(scenario.jobs().getFirst()))
        .isEqualTo(new SimulatedTask.Run(100_000, Termination.SUCCEEDED, 0, List.of(40_000L)));
    assertThat(new Recording(scenario).report.lost()).hasToString("10 cpu-seconds");
  }

  @Test
  void anAttemptThatOutlastedItsRerunIsStillThereToBeLost() {
    Recording real =
        new Recording(
            NODE
                + "jobs: [{runs_for: 100s, checkpoint_every: 20s}]\nchanges: [{at: 90s, node_down: n}, {at: 95s, node_up: n}]");
    assertThat(new Recording(HistoryScenario.of(real.history())).story)
        .hasSize(4)
        .isEqualTo(real.story);
  }

  @Test
  void roomStaysTakenUntilTheSchedulerLearnsOfTheEndEvenPastTheTimeLimit() {
    PastAttempt late =
        new PastAttempt(
            0,
            "n",
            Resources.parse("cpu=1"),
            List.of(),
            Recording.at(0),
            null,
            Recording.at(10_020),
            Recording.at(10_050),
            Termination.SUCCEEDED,
            null,
            null,
            false,
            Resources.NONE);
    Recording replayed =
        new Recording(
            withFirstJob(
                "[{runs_for: 10s, time_limit: 10s}, {runs_for: 1s}]", List.of(), List.of(late)));
    assertThat(replayed.report.terminations()).containsOnlyKeys(Termination.SUCCEEDED);
    assertThat(replayed.report.maxWaitSeconds()).isEqualTo(10.05);
  }

  @Test
  void anUpdatedJobIsHeldUntilItsLastUpdateAndWhileAPersonHoldsIt() {
    List<JobAction> actions =
        List.of(
            new JobAction(Recording.at(5), JobAction.Kind.UPDATE),
            new JobAction(Recording.at(6), JobAction.Kind.HOLD),
            new JobAction(Recording.at(7), JobAction.Kind.RELEASE),
            new JobAction(Recording.at(8), JobAction.Kind.UPDATE),
            new JobAction(Recording.at(9), JobAction.Kind.HOLD));
    assertThat(withFirstJob("[{runs_for: 1s}]", actions, List.of()).changes().stream().skip(1))
        .extracting(Change::at, Change::action)
        .containsExactly(
            tuple(0L, new Change.Hold("1")),
            tuple(8L, new Change.Release("1")),
            tuple(9L, new Change.Hold("1")));
  }

  private static Scenario withFirstJob(
      String jobs, List<JobAction> actions, List<PastAttempt> attempts) {
    Scenario scenario = ScenarioFile.parse(NODE + "jobs: " + jobs);
    History history = new Recording(scenario).history();
    Job first =
        new Job(
            1,
            new Submitter("user", false, null),
            "default",
            0,
            scenario.jobs().getFirst().spec(),
            null,
            List.of());
    List<PastJob> changed = new ArrayList<>(history.jobs());
    changed.set(0, PastJob.of(first, JobState.WAITING, null, WaitTotals.NONE, actions, attempts));
    return HistoryScenario.of(
        new History(
            history.since(),
            history.until(),
            List.of(),
            history.nodes(),
            List.of(),
            changed,
            List.of(),
            List.of(),
            List.of()));
  }
}
