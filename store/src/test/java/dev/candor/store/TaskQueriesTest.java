package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.attempt.UseSample;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TaskQueriesTest extends OnBothDatabases {
  private static final Job JOB = Samples.job(1, "ann", "lab");

  @Test
  void onlyEachTasksLatestAttemptIsHandedOver() {
    Outcome failure = new Outcome(Termination.FAILED, 3, null, "exit 3", Usage.UNMEASURED, null);
    commit(Samples.accepted(JOB, JobState.RUNNING));
    commit(
        new Event.AttemptStarted(JOB, Samples.attempt(1, 2, 1)),
        new Event.AttemptStarted(JOB, Samples.attempt(1, 0, 1)),
        new Event.AttemptEnded(700, JOB, Samples.attempt(1, 0, 1), failure, null),
        new Event.AttemptEnded(800, JOB, Samples.attempt(1, 2, 1), failure, null),
        new Event.AttemptStarted(JOB, Samples.attempt(1, 0, 2)),
        new Event.StopOrdered(
            900, JOB, Samples.attempt(1, 0, 2), new Stop(Termination.CANCELLED, "by ann", null)));

    List<LatestAttempt> latest = new ArrayList<>();
    store.latestAttempts(1, latest::add);
    assertThat(latest)
        .containsExactly(
            new LatestAttempt(
                0, 2, "n1", new LatestAttempt.Order(900, Termination.CANCELLED), null),
            new LatestAttempt(
                2, 1, "n1", null, new LatestAttempt.End(800, Termination.FAILED, 3, null)));
  }

  @Test
  void eachServersSamplesAreKeptUntilTheirJobIsPruned() {
    AttemptId id = Samples.attempt(1, 0, 1).id();
    UseSample first = new UseSample(5_000, 1.5, null, null);
    UseSample later = new UseSample(90_000, 30.0, 1L << 40, 2.0);
    commit(Samples.accepted(JOB, JobState.FAILED));
    store.commit(List.of(), List.of(new Write.UseSampled(id, 500, List.of(later))), 2_000);
    store.commit(
        List.of(),
        List.of(
            new Write.UseSampled(id, 80_000, List.of(later)),
            new Write.UseSampled(Samples.attempt(1, 1, 1).id(), 0, List.of(first))),
        2_000);
    store.commit(List.of(), List.of(new Write.UseSampled(id, 500, List.of(first))), 2_000);
    assertThat(store.useSamples(id))
        .containsExactly(Map.entry(500L, List.of(first)), Map.entry(80_000L, List.of(later)));

    while (store.prune(Days.MILLIS)) {
      assertThat(store.prunedTo()).isEqualTo(Days.MILLIS);
    }
    assertThat(store.useSamples(id)).isEmpty();
  }

  @Test
  void failedJobsArePagedByTheirEnds() {
    Map.of(1, 950L, 2, 900L, 3, 900L, 4, 800L, 5, 990L)
        .forEach(
            (id, end) -> {
              Job job = Samples.job(id, "ann", "lab");
              JobStatus status = Samples.ended(job, id == 5 ? JobState.CANCELLED : JobState.FAILED);
              commit(
                  new Event.JobAccepted(job),
                  new Event.JobEnded(
                      new JobStatus(
                          job,
                          status.state(),
                          status.tasks(),
                          null,
                          status.waited(),
                          status.terminations(),
                          110L,
                          end,
                          status.cause())));
            });

    JobSearch.Found first = store.failedJobs(null, 2);
    assertThat(first.jobs()).extracting(ListedJob::id).containsExactly(1L, 3L);
    JobSearch.Found second = store.failedJobs(first.rest(), 2);
    assertThat(second.jobs()).extracting(ListedJob::id).containsExactly(2L, 4L);
    assertThat(second.rest()).isNull();
  }
}
