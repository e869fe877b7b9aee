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
import dev.candor.model.config.Config;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.PastUse;
import dev.candor.model.state.TaskProgress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LiveStateTest extends OnDisk {
  private final Job job = Samples.job(1, "ann", "lab");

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
    StoredToken token = new StoredToken("t", "hash", "ann", Role.VIEWER, 6);
    store.commit(
        List.of(
            new Event.NodeChanged(Samples.node(true)),
            new Event.JobAccepted(job),
            new Event.AttemptStarted(job, running),
            new Event.AttemptStarted(job, stopping),
            new Event.StopOrdered(300, job, stopping, stop),
            new Event.JobSaved(Samples.progress(1, JobState.RUNNING)),
            new Event.TaskSaved(task),
            new Event.ClockSaved(300, Samples.clock(4, 1)),
            new Event.UseSaved(use)),
        List.of(
            new Write.ConfigApplied(config),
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
            List.of(use));
    assertThat(reopen(3_000))
        .isEqualTo(
            new Loaded(
                founded.cluster(),
                3_000,
                expected,
                config,
                List.of(token),
                Map.of("n1", "abc"),
                7_000));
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
        new Event.ClockSaved(1, Samples.clock(1, 0)),
        new Event.ClockSaved(2, Samples.clock(1, 5)),
        new Event.ClockSaved(3, Samples.clock(2, 5)),
        new Event.ClockSaved(4, Samples.clock(2, 0)));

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
        .hasMessageContaining("UNIQUE")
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
      assertThat(row.getInt(1)).isEqualTo(2);
    }
  }

  @Test
  void readsAndCommitsDoNotWaitForEachOther() throws SQLException {
    commit(Samples.accepted(job, JobState.FAILED));
    try (Connection other = connect()) {
      other.createStatement().execute("BEGIN IMMEDIATE");
      assertThat(store.endedJobs(List.of(1L))).hasSize(1);
    }
    try (Connection other = connect();
        ResultSet open = other.createStatement().executeQuery("SELECT * FROM jobs")) {
      assertThat(open.next()).isTrue();
      commit(Samples.accepted(Samples.job(2, "ann", "lab"), JobState.FAILED));
      assertThat(store.endedJobs(List.of(1L, 2L))).hasSize(2);
    }
  }

  @Test
  void itsFilesArePrivate() throws IOException {
    try (Stream<Path> files = Files.list(file.getParent())) {
      assertThat(files)
          .contains(file, file.resolveSibling("candor.db-wal"))
          .allSatisfy(
              each ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(each)))
                      .isEqualTo("rw-------"));
    }
  }

  @Test
  void aStoreFromANewerVersionIsRefusedUntouched() throws SQLException, IOException {
    store.close();
    try (Connection connection = connect()) {
      connection
          .createStatement()
          .execute(
              """
              INSERT INTO flyway_schema_history
                (installed_rank, version, description, type, script, installed_by, execution_time, success)
              VALUES (999, '999', 'later', 'SQL', 'V999__later.sql', '', 0, 1)""");
    }
    byte[] before = Files.readAllBytes(file);

    assertThatThrownBy(() -> reopen(3_000)).hasMessage("a newer version of Candor wrote it");
    assertThat(file).hasBinaryContent(before);
  }

  @Test
  void aFileThatIsNoDatabaseIsRefusedUntouched() throws IOException {
    Path other = Files.writeString(file.resolveSibling("other.db"), "shopping list\n".repeat(100));

    file = other;

    assertThatThrownBy(() -> reopen(3_000))
        .isInstanceOf(StoreFailure.class)
        .hasMessageContaining("not a database");
    assertThat(other).hasContent("shopping list\n".repeat(100));
  }
}
