package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.candor.model.api.UsageView;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.SharedClock;
import dev.candor.model.state.WaitClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UsageTest extends OnBothDatabases {
  private static final long GIB = 1L << 30;

  private final Job job = Samples.job(1, "ann", "lab.vision");

  @BeforeEach
  void accept() {
    commit(Samples.accepted(job, JobState.RUNNING));
  }

  @Test
  void whatWasHeldIsClippedAndWhatWasNotMeasuredIsNotZero() {
    ran(0, 0, 100_000, new Usage(50.0, GIB, null, null));
    ran(1, 50_000, 70_000, Usage.UNMEASURED);
    ran(2, 0, 10_000, new Usage(9.0, GIB, null, null));
    ran(3, 80_000, 90_000, new Usage(9.0, GIB, null, null));

    UsageSum sum = total(40_000, 80_000, Map.of());

    assertThat(sum.attempts()).isEqualTo(2);
    assertThat(sum.asked()).isEqualTo(work("cpu=2,memory=4Gi,gpu=1", 60));
    assertThat(sum.measured()).isEqualTo(work("cpu=2,memory=4Gi", 40));
    assertThat(sum.used()).isEqualTo(work("cpu=0.5,memory=1Gi", 40));
  }

  @Test
  void aRunningAttemptCountsWithWhatItsNodeLastSaid() {
    Attempt running = attempt(0, 100_000);
    commit(new Event.AttemptStarted(job, running));

    assertThat(total(0, 150_000, Map.of()).used()).isEqualTo(ResourceSeconds.NONE);
    UsageSum sum = total(0, 150_000, Map.of(running.id(), new Usage(100.0, null, null, null)));
    assertThat(sum.asked()).isEqualTo(work("cpu=2,memory=4Gi,gpu=1", 50));
    assertThat(sum.used()).isEqualTo(work("cpu=1", 50));
  }

  @Test
  void waitsThatChangeForManyUsersAtOnceAreExactInAnyPeriodAndOutlastPruning() {
    long hour = Days.MILLIS / 24;
    SharedClock shared = new SharedClock(1_000, 0, WaitReason.RESOURCES, WaitTotals.NONE, hour);
    for (int user = 1; user <= 40; user++) {
      commit(
          new Event.ClockSaved(
              hour,
              new WaitClock(
                  user,
                  "lab.vision",
                  "u" + user,
                  shared.reason(),
                  user,
                  WaitTotals.NONE,
                  hour,
                  hour),
              shared));
    }
    // From the second hour on, the even ones go to a reservation.
    for (int at = 2; at < 72; at++) {
      shared = shared.change(at % 2 == 0 ? WaitReason.RESERVED : WaitReason.RESOURCES, at * hour);
      commit(new Event.SharedClockChanged(shared));
      if (at == 35) {
        // A new epoch goes on from the stored sums.
        for (WaitClock clock : store.load(at * hour).state().clocks()) {
          commit(new Event.ClockSaved(at * hour, clock, shared));
        }
      }
    }

    assertThat(waited(new UsageFilter(40 * hour + 1, 43 * hour, "lab", "u3")))
        .containsOnly(
            entry(WaitReason.RESERVED, 3 * (2 * hour - 1)), entry(WaitReason.RESOURCES, 3 * hour));
    assertThat(waited(new UsageFilter(0, 80 * hour, "la", null))).isEmpty();
    assertThat(IntStream.range(0, 100).anyMatch(_ -> !store.prune(60 * hour))).isTrue();
    assertThat(waited(new UsageFilter(24 * hour, 48 * hour, null, "u1")))
        .containsOnly(
            entry(WaitReason.RESERVED, 12 * hour), entry(WaitReason.RESOURCES, 12 * hour));
    assertThat(waited(new UsageFilter(61 * hour, 80 * hour, null, "u1")))
        .containsOnly(entry(WaitReason.RESERVED, 5 * hour), entry(WaitReason.RESOURCES, 14 * hour));
  }

  private Map<WaitReason, Long> waited(UsageFilter filter) {
    return store.usage(filter, Map.of(), filter.until()).stream()
        .map(UsageSum::waited)
        .reduce(WaitTotals.NONE, WaitTotals::plus)
        .millis();
  }

  @Test
  void anAttemptStaysInTheQueueThatItRanIn() {
    ran(0, 0, 1_000, Usage.UNMEASURED);
    commit(new Event.JobUpdated(2_000, Samples.job(1, "ann", "ops"), "ann"));

    assertThat(store.usage(new UsageFilter(0, 9_000, "lab", "ann"), Map.of(), 9_000))
        .extracting(UsageSum::queue)
        .containsExactly("lab.vision");
    assertThat(store.usage(new UsageFilter(0, 9_000, "ops", null), Map.of(), 9_000)).isEmpty();
    assertThat(store.usage(new UsageFilter(0, 9_000, null, "bo"), Map.of(), 9_000)).isEmpty();
  }

  @Test
  void theFirstForecastIsHeldAgainstTheNextStart() {
    List.of(2L, 3L, 4L, 5L)
        .forEach(id -> commit(Samples.accepted(Samples.job(id, "bo", "ops"), JobState.WAITING)));
    ran(0, 500, 600, Usage.UNMEASURED);
    forecast(1, 7_000, 30_000L);
    forecast(1, 10_000, 10_000L);
    forecast(2, 11_000, null);
    forecast(4, 1, null);
    forecast(5, 1, null);
    commit(new Event.JobUpdated(2_000, Samples.job(4, "bo", "ops"), "bo"));
    ran(1, 10_000, 11_000, Usage.UNMEASURED);
    ran(2, 15_000, 16_000, Usage.UNMEASURED);
    List.of(2L, 3L, 4L)
        .forEach(
            id ->
                commit(
                    new Event.AttemptStarted(
                        Samples.job(id, "bo", "ops"),
                        new Attempt(
                            new AttemptId(id, 0, 1, 1), "n1", Samples.HELD, List.of(), 10_000))));
    forecast(3, 19_000, null); // Made before the start, and stored after it.

    assertThat(store.forecasts(new UsageFilter(0, 20_000, null, null)))
        .isEqualTo(new UsageView.Forecasts(3, 3.0, -1.0, 1, 20.0));
    assertThat(store.forecasts(new UsageFilter(0, 20_000, "ops", null)))
        .isEqualTo(new UsageView.Forecasts(2, 5.0, -5.0, 0, null));
    assertThat(store.forecasts(new UsageFilter(0, 10_000, null, null)))
        .isEqualTo(new UsageView.Forecasts(0, null, null, 0, null));
  }

  @Test
  void equalEndsAreGroupedWithTheirNodesAndLatestMessage() {
    for (int task = 0; task < 20; task++) {
      Attempt attempt =
          new Attempt(new AttemptId(1, task, 1, 1), "n" + task % 7, Samples.HELD, List.of(), 0);
      Termination end = task % 7 == 6 ? Termination.OUT_OF_MEMORY : Termination.SUCCEEDED;
      commit(
          new Event.AttemptStarted(job, attempt),
          new Event.AttemptEnded(task, job, attempt, Outcome.of(end, "task " + task), null));
    }

    assertThat(store.endings(1))
        .containsExactly(
            new WhyView.Ending(
                Termination.SUCCEEDED,
                18,
                List.of("n0", "n1", "n2", "n3", "n4"),
                6,
                "task 19",
                null),
            new WhyView.Ending(Termination.OUT_OF_MEMORY, 2, List.of("n6"), 1, "task 13", null));
  }

  @Test
  void theLatestRunsComeInOrderOfTheirEnd() {
    ran(0, 0, 300, Usage.UNMEASURED);
    ran(1, 0, 100, Usage.UNMEASURED);
    ran(2, 0, 200, Usage.UNMEASURED);
    commit(new Event.AttemptStarted(job, attempt(3, 0)));
    List<PastRun> runs = new ArrayList<>();

    store.latestRuns(2, runs::add);

    assertThat(runs)
        .containsExactly(
            new PastRun(job, attempt(2, 0), Termination.SUCCEEDED, 200),
            new PastRun(job, attempt(0, 0), Termination.SUCCEEDED, 300));
  }

  private void forecast(long id, long estimated, Long byLimits) {
    store.commit(List.of(), List.of(new Write.Forecasted(id, 1_000, estimated, byLimits)), 2_000);
  }

  private void ran(int task, long from, long to, Usage usage) {
    Attempt attempt = attempt(task, from);
    commit(
        new Event.AttemptStarted(job, attempt),
        new Event.AttemptEnded(
            to, job, attempt, new Outcome(Termination.SUCCEEDED, 0, null, "", usage, null), null));
  }

  private static Attempt attempt(int task, long startedAt) {
    return new Attempt(
        new AttemptId(1, task, 1, 1),
        "n1",
        Resources.parse("cpu=2,memory=4Gi,gpu=1"),
        List.of(0),
        startedAt);
  }

  private UsageSum total(long since, long until, Map<AttemptId, Usage> live) {
    return store.usage(new UsageFilter(since, until, null, null), live, 200_000).stream()
        .reduce(UsageSum::plus)
        .orElseThrow();
  }

  private static ResourceSeconds work(String resources, long seconds) {
    return ResourceSeconds.of(Resources.parse(resources), 1_000 * seconds);
  }
}
