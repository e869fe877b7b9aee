package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.candor.model.api.ConfigView;
import dev.candor.model.api.Role;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.budget.Renewal;
import dev.candor.model.budget.Spending;
import dev.candor.model.config.Config;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobState;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.people.Attestation;
import dev.candor.model.people.Means;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.JobProgress;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.PastUse;
import dev.candor.model.state.TaskProgress;
import dev.candor.model.state.Unsuccessful;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class LiveStateTest extends OnBothDatabases {
  private final Job job = Samples.job(1, "ann", "lab");
  private final Attestation groups =
      Attestation.of("ann", Attestation.Source.MACHINE, List.of("Domain Users"), 7);
  private final Spending spent =
      Spending.opening("lab", "", Renewal.ONCE, 5, 0)
          .with(5L, ResourceSeconds.of(Resources.parse("memory=1Pi"), 1_234_567_891));
  private final StoredToken token =
      new StoredToken(
          "t",
          "hash",
          "ann",
          Role.VIEWER,
          6,
          9L,
          "p",
          new StoredToken.Origin(Means.MACHINE, "login1", groups));

  @Test
  void allThatIsLiveComesBack() {
    Attempt running = Samples.attempt(1, 0, 1);
    Attempt stopping = Samples.attempt(1, 1, 2);
    Stop stop =
        new Stop(
            Termination.PREEMPTED,
            "for 2",
            new Beneficiary(2, "bo", "ops", PreemptionRule.PRIORITY));
    TaskProgress task = new TaskProgress(1, 1, 2, 1, 0, 0, 500);
    PastUse use = new PastUse("lab", "", 0.1234567890123, 400);
    ConfigView config = new ConfigView(1, Instant.ofEpochMilli(5), "root", "queues: {lab: {}}");
    store.commit(
        List.of(
            new Event.NodeChanged(Samples.node(true)),
            new Event.JobAccepted(job),
            new Event.AttemptStarted(job, running),
            new Event.AttemptStarted(job, stopping),
            new Event.StopOrdered(300, job, stopping, stop),
            new Event.JobSaved(Samples.progress(1, JobState.RUNNING)),
            new Event.TaskSaved(task),
            new Event.ClockSaved(300, Samples.clock(4, 1), null),
            new Event.AttestationSaved(groups),
            new Event.SpendingSaved(300, spent),
            new Event.UseSaved(use)),
        List.of(
            new Write.ConfigApplied(config, Config.parse(config.text())),
            new Write.TokenSaved(token),
            new Write.NodeBound("n1", "abc"),
            new Write.TimeoutPromised(7_000),
            new Write.TimeoutPromised(6_000)),
        2_000);

    LiveState expected =
        new LiveState(
            Config.parse(config.text()),
            1,
            2_000,
            List.of(Samples.node(true)),
            List.of(new LiveState.LiveJob(job, Samples.progress(1, JobState.RUNNING))),
            List.of(task),
            List.of(
                new LiveState.LiveAttempt(running, null),
                new LiveState.LiveAttempt(stopping, stop)),
            List.of(Samples.clock(4, 1)),
            List.of(use),
            List.of(),
            List.of(groups),
            List.of(spent));
    assertThat(reopen(3_000))
        .isEqualTo(
            new Loaded(
                founded.cluster(),
                3_000,
                expected,
                config,
                List.of(token),
                Map.of("n1", "abc"),
                6_000,
                Inherited.NOTHING,
                null,
                null,
                List.of()));
    assertThat(store.token("hash")).contains(token);
    assertThat(store.token("other")).isEmpty();
  }

  @Test
  void anEndedJobLeavesOnlyHistoryAndItsId() {
    Attempt attempt = Samples.attempt(1, 0, 1);
    commit(Samples.accepted(job, JobState.RUNNING));
    commit(
        new Event.AttemptStarted(job, attempt),
        new Event.TaskSaved(new TaskProgress(1, 1, 2, 1, 0, 0, 500)),
        new Event.JobSaved(Samples.progress(1, JobState.RUNNING)),
        new Event.AttemptEnded(800, job, attempt, Outcome.of(Termination.FAILED, "exit 1"), null),
        new Event.JobEnded(Samples.ended(job, JobState.FAILED)));

    LiveState state = reopen(3_000).state();
    assertThat(List.of(state.jobs(), state.tasks(), state.attempts())).allMatch(List::isEmpty);
    assertThat(state.lastJobId()).isEqualTo(1);
    assertThat(store.endedJobs(List.of(1L, 2L)))
        .containsExactly(entry(1L, Samples.ended(job, JobState.FAILED)));
  }

  @Test
  void withinOneCommitTheLastWordOnARowWins() {
    TaskProgress back = new TaskProgress(1, 0, 2, 0, 0, 0, 0);
    commit(Samples.accepted(job, JobState.WAITING));
    commit(
        new Event.TaskCleared(1, 0),
        new Event.TaskSaved(back),
        new Event.TaskSaved(new TaskProgress(1, 1, 1, 0, 0, 0, 0)),
        new Event.TaskCleared(1, 1),
        new Event.ClockSaved(1, Samples.clock(1, 0), null),
        new Event.ClockSaved(2, Samples.clock(1, 5), null),
        new Event.ClockSaved(3, Samples.clock(2, 5), null),
        new Event.ClockSaved(4, Samples.clock(2, 0), null));

    LiveState state = store.load(3_000).state();
    assertThat(state.tasks()).containsExactly(back);
    assertThat(state.clocks()).containsExactly(Samples.clock(1, 5));
  }

  @Test
  void aFailedCommitStoresNothingAndTheNextOneWorks() {
    Write first = new Write.Submitted(new Submission("ann", "key", "digest", List.of(1L)));
    assertThatThrownBy(
            () ->
                store.commit(Samples.accepted(job, JobState.WAITING), List.of(first, first), 9_000))
        .isInstanceOf(StoreFailure.class)
        .hasMessageMatching("(?i).*unique.*")
        .hasMessageNotContaining("digest");
    assertThat(store.load(3_000).state()).isEqualTo(founded.state());

    store.commit(Samples.accepted(job, JobState.WAITING), List.of(first), 9_000);
    assertThat(store.submission("ann", "key").orElseThrow().jobs()).containsExactly(1L);
    assertThat(store.submission("bo", "key")).isEmpty();
  }

  @Test
  void epochsRiseWhateverTheClockDoes() {
    assertThat(
            List.of(
                founded.epoch(), store.load(10).epoch(), reopen(10).epoch(), reopen(5_000).epoch()))
        .containsExactly(1_000L, 1_001L, 1_002L, 5_000L);
  }

  @Test
  void everyChangeOfANodeIsKept() throws SQLException {
    commit(new Event.NodeChanged(Samples.node(true)), new Event.NodeChanged(Samples.node(false)));

    assertThat(store.load(3_000).state().nodes()).containsExactly(Samples.node(false));
    try (Connection connection = connect();
        ResultSet row =
            connection.createStatement().executeQuery("SELECT count(*) FROM node_changes")) {
      assertThat(row.next()).isTrue();
      assertThat(row.getInt(1)).isEqualTo(2);
    }
  }

  @Test
  void oddTextComesBackAsItWentIn() {
    String odd = "a\0b \uD800 \uD83D\uDE00 \\u0000 \u00E9";
    Attempt attempt = Samples.attempt(1, 0, 1);
    Job named = Samples.job(1, "\u00E9va", "lab");
    Outcome outcome = Outcome.of(Termination.FAILED, odd);
    ConfigView config = new ConfigView(1, Instant.EPOCH, "root", "# \uD83D\uDE00\nqueues: {a: {}}");
    commit(Samples.accepted(named, JobState.RUNNING));
    store.commit(
        List.of(
            new Event.AttemptStarted(named, attempt),
            new Event.AttemptEnded(800, named, attempt, outcome, null)),
        List.of(
            new Write.WorkdirReported(attempt.id(), odd),
            new Write.ConfigApplied(config, Config.parse(config.text())),
            new Write.Submitted(new Submission("ann", odd, "digest", List.of(1L)))),
        2_000);

    assertThat(store.attempt(1, 0, null))
        .contains(new StoredAttempt(1, attempt, odd, null, 800L, outcome, null, false, null));
    assertThat(store.endings(1).getFirst().message()).isEqualTo(outcome.message());
    assertThat(store.submission("ann", odd)).isPresent();
    assertThat(store.jobs(new JobFilter(Set.of(), odd, odd), 9, 9).jobs()).isEmpty();
    assertThat(store.jobs(new JobFilter(Set.of(), "\u00E9va", "lab"), 9, 9).jobs()).hasSize(1);
    assertThat(reopen(3_000).config()).isEqualTo(config);
  }

  @Test
  void aStoreThatLoadedEarlierIsFenced() throws SQLException {
    try (Store successor = open()) {
      execute("UPDATE lease SET expires_at = 0");
      successor.lead("second");
      successor.load(2_000);

      assertFails(StoreFailure.Kind.FENCED, () -> commit(Samples.accepted(job, JobState.WAITING)));
      assertThat(successor.load(3_000).state()).isEqualTo(founded.state());
    }
  }

  @Test
  void aForgottenAccountLosesItsRow() {
    commit(new Event.UseSaved(new PastUse("lab", "ann", 0.5, 100)));
    commit(new Event.UseSaved(new PastUse("lab", "ann", 0, 0)));

    assertThat(reopen(3_000).state().pastUse()).isEmpty();
  }

  @Test
  void aDependencyKeepsItsTaskItsDelayAndWhenItLetsGo() {
    JobSpec spec =
        Samples.admitted(
            "{command: x, after: [{job: 7, task: 3}], after_start: [{job: 8, delay: 90s}]}");
    Job job =
        new Job(9, new Submitter("ann", false, null), "lab", 100, spec, null, List.of(7L, 8L));
    JobProgress progress =
        new JobProgress(
            9,
            JobState.WAITING,
            null,
            null,
            null,
            List.of(0),
            0,
            0,
            new TreeMap<>(),
            null,
            4,
            WaitTotals.NONE,
            100,
            null,
            90_100L,
            List.of(),
            Unsuccessful.NONE);

    commit(
        new Event.JobAccepted(job),
        new Event.JobSaved(progress),
        new Event.ClockSaved(300, Samples.clock(4, 1), null));

    assertThat(store.load(3_000).state().jobs())
        .containsExactly(new LiveState.LiveJob(job, progress));
  }
}
