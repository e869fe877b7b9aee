package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MeasuredAttemptsTest extends OnBothDatabases {
  @Test
  void aPeriodHasTheAttemptsThatRanInItUpToTheLimit() {
    Job job = Samples.job(1, "ann", "lab");
    Attempt ended = Samples.attempt(1, 0, 1);
    Attempt running = Samples.attempt(1, 1, 1);
    Usage usage = new Usage(1.0, 2L, null, null).withGpus(3.0, 4L, 5.0);
    commit(Samples.accepted(job, JobState.RUNNING));
    commit(
        new Event.AttemptStarted(job, ended),
        new Event.AttemptStarted(job, running),
        new Event.AttemptEnded(
            400, job, ended, Outcome.of(Termination.FAILED, "").withUsage(usage), null));

    assertThat(read(399, false))
        .extracting(MeasuredAttempt::attempt, MeasuredAttempt::name, MeasuredAttempt::usage)
        .containsExactly(
            tuple(running, job.spec().name(), Usage.UNMEASURED),
            tuple(ended, job.spec().name(), usage));
    assertThat(read(400, false)).hasSize(1).isEqualTo(read(0, true));
    assertThat(store.measuredAttempts(new UsageFilter(0, 999, null, null), false, 1, _ -> {}))
        .isFalse();
  }

  private List<MeasuredAttempt> read(long since, boolean running) {
    List<MeasuredAttempt> all = new ArrayList<>();
    assertThat(
            store.measuredAttempts(new UsageFilter(since, 999, "lab", "ann"), running, 2, all::add))
        .isTrue();
    return all;
  }
}
