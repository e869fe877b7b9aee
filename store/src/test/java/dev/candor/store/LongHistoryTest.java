package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.PreemptionTotals.Total;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.history.History;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The stored totals and the merged ranges, against plain loops over everything that happened. */
class LongHistoryTest extends OnBothDatabases {
  private static final List<String> USERS = Arrays.asList(null, "bo", "nobody");
  private static final List<String> QUEUES = Arrays.asList(null, "lab", "lab.vision");
  private static final long END = Past.LENGTH + 20_000;

  private final Random random = new Random(1);
  private Past past;

  @Test
  void everyAnswerIsExactAndPruningKeepsTheTotals() throws SQLException {
    past = new Past(store, 450);
    assertThat(number("SELECT count(DISTINCT mark) FROM totals")).isEqualTo(2);
    for (String user : USERS) {
      for (String queue : QUEUES) {
        checkJobs(new JobFilter(Set.of(), user, queue));
        checkJobs(new JobFilter(Set.of(JobState.FAILED, JobState.WAITING), user, queue));
        checkPeriod(0, END, user, queue);
        checkPeriod(moment(0), moment(0), user, queue);
      }
    }

    long horizon = 2 * Days.MILLIS + 5_000_000;
    UsageFilter secondDay = new UsageFilter(Days.MILLIS, 2 * Days.MILLIS, null, null);
    List<WaitTotals> waited = waits(secondDay, horizon);
    History replayable = store.history(horizon, END, 100_000, _ -> Resources.NONE).orElseThrow();
    assertThat(store.prune(500)).isFalse();
    while (store.prune(horizon)) {
      assertThat(usage(new UsageFilter(0, END, null, "bo")).asked())
          .isEqualTo(asked(0, END, "bo", null));
    }
    reopen(END);

    assertThat(store.prunedTo()).isEqualTo(horizon);
    assertThat(waits(secondDay, horizon)).isEqualTo(waited);
    assertThat(store.history(0, END, 100_000, _ -> Resources.NONE)).contains(replayable);
    checkTotals(0, END, null, null);
    checkTotals(0, END, "bo", "lab");
    checkPeriod(horizon, END, null, null);
    checkPeriod(moment(horizon), moment(horizon), null, "lab");
    assertThat(usage(new UsageFilter(Days.MILLIS + 9, Days.MILLIS + 99, null, null)).attempts())
        .isEqualTo(past.ends.stream().filter(end -> Days.start(end.at()) == Days.MILLIS).count());
    checkWhatIsLeft(horizon);
  }

  @Test
  void anArrayGoesInStepsAndALiveJobKeepsItsAttempts() throws SQLException {
    Job array = Samples.job(1, "ann", "lab");
    Job live = Samples.job(2, "ann", "lab");
    commit(Samples.accepted(array, JobState.FAILED));
    commit(Samples.accepted(live, JobState.RUNNING));
    commit(IntStream.range(0, 1_500).boxed().flatMap(task -> ran(array, task)).toList());
    commit(ran(live, 0).toList());

    store.prune(5_000);
    store.prune(5_000);
    assertThat(number("SELECT count(*) FROM attempts")).isEqualTo(501);
    store.prune(5_000);
    commit(ran(live, 1).toList()); // Its node tells only now of an end behind the horizon.

    assertThat(Stream.of(0L, 1L, 2L, 3L).filter(store::wasPruned)).containsExactly(1L);
    assertThat(store.unknownJobs(List.of(1L, 2L, 3L))).containsExactly(1L, 3L);
    assertThat(store.attempts(2, null, 0, 9)).hasSize(2);
    assertThat(usage(new UsageFilter(0, END, null, null)).attempts()).isEqualTo(1_502);
  }

  private static Stream<Event> ran(Job job, int task) {
    Attempt attempt = Samples.attempt(job.id(), task, 1);
    return Stream.of(
        new Event.AttemptStarted(job, attempt),
        new Event.AttemptEnded(800, job, attempt, Outcome.of(Termination.FAILED, ""), null));
  }

  private void checkWhatIsLeft(long horizon) throws SQLException {
    long kept = past.jobs.stream().filter(job -> job.endedAt() >= horizon).count();
    assertThat(number("SELECT count(*) FROM jobs")).isEqualTo(kept);
    assertThat(number("SELECT count(*) FROM attempts")).isEqualTo(3 * kept);
    assertThat(number("SELECT count(*) FROM submissions"))
        .isEqualTo(past.jobs.stream().filter(job -> job.job().submittedAt() >= horizon).count());
    assertThat(number("SELECT count(*) FROM node_changes")).isEqualTo(kept + 1);
    assertThat(number("SELECT count(*) FROM hourly_use WHERE counted_to < " + horizon)).isOne();
    assertThat(number("SELECT count(*) FROM wait_counts WHERE changed_at < " + horizon))
        .isEqualTo(4);
    assertThat(
            number(
                "SELECT max(n) FROM (SELECT count(*) AS n FROM totals WHERE mark <= %d GROUP BY series) AS kept"
                    .formatted(horizon)))
        .isEqualTo(3);
  }

  private void checkJobs(JobFilter filter) {
    assertThat(store.jobs(filter, 400, 30).jobs())
        .extracting(ListedJob::ended)
        .isEqualTo(
            past.jobs.reversed().stream()
                .filter(job -> job.job().id() < 400 && is(job.job(), filter.user(), filter.queue()))
                .filter(job -> filter.states().isEmpty() || filter.states().contains(job.state()))
                .limit(30)
                .toList());
  }

  private void checkPeriod(long one, long other, String user, String queue) {
    long since = Math.min(one, other);
    long until = Math.max(one, other);
    checkTotals(since, until, user, queue);
    ReceiptFilter filter = new ReceiptFilter(since, until, queue, user);
    List<ListedReceipt> listed = new ArrayList<>(store.receipts(filter, null, 10));
    if (!listed.isEmpty()) {
      listed.addAll(store.receipts(filter, listed.getLast().place(), 10));
    }
    assertThat(listed.stream().map(receipt -> receipt.place().at()).toList())
        .isEqualTo(
            receipts(filter)
                .map(Event.AttemptEnded::at)
                .sorted(Comparator.reverseOrder())
                .limit(20)
                .toList());
    assertThat(store.forecasts(new UsageFilter(since, until, queue, user)).count())
        .isEqualTo(
            past.jobs.stream()
                .map(JobStatus::job)
                .filter(
                    job ->
                        is(job, user, queue)
                            && job.submittedAt() >= since
                            && job.submittedAt() < until)
                .count());
  }

  private void checkTotals(long since, long until, String user, String queue) {
    UsageSum sum = usage(new UsageFilter(since, until, queue, user));
    assertThat(sum.asked()).isEqualTo(asked(since, until, user, queue));
    assertThat(sum.attempts()).isEqualTo(overlapping(since, until, user, queue).count());
    assertThat(sum.used().amounts().getOrDefault("cpu", BigDecimal.ZERO).doubleValue())
        .isCloseTo(
            overlapping(since, until, user, queue).mapToLong(end -> held(end, since, until)).sum()
                / 4_000.0,
            within(0.1));
    assertThat(sum.lost())
        .isEqualTo(
            lost(
                receipts(new ReceiptFilter(since, until, null, null))
                    .filter(end -> is(end.job(), user, queue))));

    ReceiptFilter filter = new ReceiptFilter(since, until, queue, user);
    PreemptionTotals totals = store.totals(filter);
    assertThat(totals.all().lost()).isEqualTo(lost(receipts(filter)));
    assertThat(
            totals.gainedByUser().stream().collect(Collectors.toMap(Total::name, Total::attempts)))
        .isEqualTo(
            receipts(filter)
                .collect(
                    Collectors.groupingBy(
                        end -> end.receipt().beneficiary().user(), Collectors.counting())));
  }

  private List<WaitTotals> waits(UsageFilter day, long horizon) {
    return Stream.of(
            day, new UsageFilter(0, END, null, null), new UsageFilter(horizon, END, null, null))
        .map(period -> usage(period).waited())
        .toList();
  }

  private UsageSum usage(UsageFilter filter) {
    ResourceSeconds none = ResourceSeconds.NONE;
    return store.usage(filter, Map.of(), END).stream()
        .reduce(new UsageSum("", "", 0, none, none, none, none, WaitTotals.NONE), UsageSum::plus);
  }

  private ResourceSeconds asked(long since, long until, String user, String queue) {
    return overlapping(since, until, user, queue)
        .map(end -> ResourceSeconds.of(end.attempt().resources(), held(end, since, until)))
        .reduce(ResourceSeconds.NONE, ResourceSeconds::plus);
  }

  private Stream<Event.AttemptEnded> overlapping(
      long since, long until, String user, String queue) {
    return past.ends.stream()
        .filter(
            end ->
                is(end.job(), user, queue)
                    && end.at() >= since
                    && end.attempt().startedAt() < until);
  }

  private Stream<Event.AttemptEnded> receipts(ReceiptFilter filter) {
    return past.ends.stream()
        .filter(
            end -> end.receipt() != null && end.at() >= filter.since() && end.at() < filter.until())
        .filter(
            end ->
                is(end.job(), filter.user(), null)
                    || end.receipt().beneficiary().user().equals(filter.user()))
        .filter(
            end ->
                is(end.job(), null, filter.queue())
                    || isWithin(end.receipt().beneficiary().queue(), filter.queue()));
  }

  private static ResourceSeconds lost(Stream<Event.AttemptEnded> ends) {
    return ends.map(end -> end.receipt().lost())
        .reduce(ResourceSeconds.NONE, ResourceSeconds::plus);
  }

  private static long held(Event.AttemptEnded end, long since, long until) {
    return Math.min(until, end.at()) - Math.max(since, end.attempt().startedAt());
  }

  private static boolean is(Job job, String user, String queue) {
    return (user == null || job.user().equals(user))
        && (queue == null || isWithin(job.queue(), queue));
  }

  private static boolean isWithin(String leaf, String queue) {
    return (leaf + ".").startsWith(queue + ".");
  }

  private long moment(long earliest) {
    return random.nextLong(earliest, END);
  }
}
