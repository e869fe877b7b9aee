package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.attempt.Blame;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.attempt.Verdict;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.event.Event;
import dev.candor.model.history.NodeHistory;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.node.NodeState;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HistoryTest extends OnBothDatabases {
  private static final ReceiptFilter ALL = new ReceiptFilter(null, null, null, null);

  @Test
  void jobsAreListedNewestFirstByStateUserAndSubtree() {
    commit(Samples.accepted(Samples.job(1, "ann", "lab.vision"), JobState.SUCCEEDED));
    commit(Samples.accepted(Samples.job(2, "bo", "lab"), JobState.RUNNING));
    commit(Samples.accepted(Samples.job(3, "ann", "lab-2"), JobState.WAITING));
    commit(Samples.accepted(Samples.job(4, "ann", "labs.x"), JobState.WAITING));
    commit(Samples.accepted(Samples.job(5, "cy", "lab.speech.old"), JobState.FAILED));

    assertThat(ids(new JobFilter(Set.of(), null, null), 4, 2)).containsExactly(3L, 2L);
    assertThat(ids(new JobFilter(Set.of(), null, "lab"), 9, 9)).containsExactly(5L, 2L, 1L);
    assertThat(ids(new JobFilter(Set.of(), null, "la_"), 9, 9)).isEmpty();
    assertThat(ids(new JobFilter(Set.of(), "' OR ''='", null), 9, 9)).isEmpty();
    assertThat(ids(new JobFilter(Set.of(JobState.RUNNING), null, null), 9, 9)).containsExactly(2L);
    assertThat(
            store
                .jobs(
                    new JobFilter(Set.of(JobState.WAITING, JobState.SUCCEEDED), "ann", null), 4, 9)
                .jobs())
        .containsExactly(
            new ListedJob(3, null),
            new ListedJob(
                1, Samples.ended(Samples.job(1, "ann", "lab.vision"), JobState.SUCCEEDED)));
  }

  @Test
  void moreIdsThanOneStatementTakesAreFound() {
    List<Long> ids = LongStream.rangeClosed(1, 1_200).boxed().toList();
    Job sample = Samples.job(0, "ann", "lab");
    commit(
        ids.stream()
            .map(id -> new Job(id, sample.submitter(), "lab", 1, sample.spec(), null, List.of()))
            .flatMap(job -> Samples.accepted(job, JobState.SUCCEEDED).stream())
            .toList());

    assertThat(store.endedJobs(ids)).containsOnlyKeys(ids);
  }

  @Test
  void attemptsKeepTheirOrderOfStartAcrossCommits() {
    Job job = Samples.job(1, "ann", "lab");
    Attempt first = Samples.attempt(1, 2, 1);
    Attempt second = Samples.attempt(1, 0, 1);
    Attempt third = Samples.attempt(1, 2, 2);
    Outcome outcome =
        new Outcome(
            Termination.SIGNALED, null, 9, "killed", new Usage(0.5, 4_096L, null, null), null);
    commit(Samples.accepted(job, JobState.RUNNING));
    commit(new Event.AttemptStarted(job, first), new Event.AttemptStarted(job, second));
    store.commit(
        List.of(
            new Event.AttemptEnded(700, job, first, outcome, null),
            new Event.AttemptStarted(job, third)),
        List.of(new Write.WorkdirReported(first.id(), "/tmp/x")),
        2_000);

    StoredAttempt ended =
        new StoredAttempt(1, first, "/tmp/x", null, 700L, outcome, null, false, null);
    StoredAttempt latest = new StoredAttempt(3, third, null, null, null, null, null, false, null);
    assertThat(store.attempts(1, null, 1, 9))
        .extracting(StoredAttempt::attempt)
        .containsExactly(second, third);
    assertThat(store.attempts(1, 2, 0, 9)).containsExactly(ended, latest);
    assertThat(store.attempt(1, 2, null)).contains(latest);
    assertThat(store.attempt(1, 2, 1)).contains(ended);
    assertThat(store.attempt(1, 1, null)).isEmpty();
  }

  @Test
  void receiptsAreListedNewestFirstAndMatchEitherSide() {
    preemptThree();

    List<ListedReceipt> all = store.receipts(ALL, null, 9);
    assertThat(all).extracting(row -> row.receipt().job()).containsExactly("3", "2", "1");
    assertThat(store.receipts(ALL, all.getFirst().place(), 1)).containsExactly(all.get(1));
    assertThat(victims(new ReceiptFilter(500L, 600L, null, null))).containsExactly("1");
    assertThat(victims(new ReceiptFilter(600L, null, null, null))).containsExactly("3", "2");
    assertThat(victims(new ReceiptFilter(null, null, "ops", null))).containsExactly("3", "1");
    assertThat(victims(new ReceiptFilter(null, null, null, "bo"))).containsExactly("2", "1");
    assertThat(store.attempt(1, 0, 1).orElseThrow().receipt().lost())
        .isEqualTo(all.getLast().receipt().lost());
  }

  @Test
  void totalsAreExactAndGoUpTheTree() {
    preemptThree();
    reopen(3_000);

    PreemptionTotals totals = store.totals(ALL);
    assertThat(totals.all().taken()).isEqualTo(Resources.parse("cpu=0.3,memory=9Gi,licence=3"));
    assertThat(totals.all().lost())
        .isEqualTo(ResourceSeconds.of(Samples.HELD, 3 * 86_400_000_001L));
    assertThat(totals.lostByQueue())
        .extracting(total -> total.name() + "=" + total.attempts())
        .containsExactly("lab=2", "lab.speech=1", "lab.vision=1", "ops=1");
    assertThat(totals.gainedByQueue())
        .extracting(total -> total.name() + "=" + total.attempts())
        .containsExactly("lab=2", "lab.vision=2", "ops=1");
    assertThat(totals.lostByUser())
        .extracting(total -> total.name() + "=" + total.attempts())
        .containsExactly("ann=1", "bo=1", "cy=1");
    assertThat(totals.gainedByUser())
        .extracting(total -> total.name() + "=" + total.attempts())
        .containsExactly("ann=2", "bo=1");
  }

  private void preemptThree() {
    preempt(Samples.job(1, "ann", "lab.vision"), 500, "bo", "ops");
    preempt(Samples.job(2, "bo", "lab.speech"), 600, "ann", "lab.vision");
    preempt(Samples.job(3, "cy", "ops"), 600, "ann", "lab.vision");
  }

  private void preempt(Job victim, long at, String forUser, String forQueue) {
    Attempt attempt = Samples.attempt(victim.id(), 0, 1);
    Receipt receipt =
        new Receipt(
            new Beneficiary(9, forUser, forQueue, PreemptionRule.GUARANTEE),
            300,
            ResourceSeconds.of(Samples.HELD, 86_400_000_001L));
    commit(Samples.accepted(victim, JobState.RUNNING));
    commit(
        new Event.AttemptStarted(victim, attempt),
        new Event.AttemptEnded(
            at, victim, attempt, Outcome.of(Termination.PREEMPTED, ""), receipt));
  }

  private List<String> victims(ReceiptFilter filter) {
    return store.receipts(filter, null, 9).stream().map(row -> row.receipt().job()).toList();
  }

  private List<Long> ids(JobFilter filter, long before, int limit) {
    return store.jobs(filter, before, limit).jobs().stream().map(ListedJob::id).toList();
  }

  @Test
  void theLastVerdictCountsAndANodeKeepsItsHistory() {
    Job judged = Samples.job(9, "ann", "lab");
    Attempt failed = Samples.attempt(9, 0, 1);
    Verdict revised = new Verdict(Blame.NODE, "a check failed", true);
    commit(Samples.accepted(judged, JobState.RUNNING));
    commit(
        new Event.NodeChanged(Samples.node(true)),
        new Event.AttemptStarted(judged, failed),
        new Event.AttemptStarted(judged, Samples.attempt(9, 1, 1)),
        new Event.AttemptEnded(700, judged, failed, Outcome.of(Termination.FAILED, "exit 1"), null),
        new Event.Judged(failed.id(), "lab", new Verdict(Blame.UNKNOWN, "too soon", false), null));
    commit(
        new Event.Judged(failed.id(), "lab", revised, Blame.UNKNOWN),
        new Event.NodeRemoved(900, "n1", "ops"));

    assertThat(store.verdicts(9))
        .containsExactly(new WhyView.Verdicts(Blame.NODE, 1, "a check failed"));
    assertThat(store.attemptsOnNode("n1", true, 5))
        .extracting(StoredAttempt::verdict)
        .containsExactly(revised);
    assertThat(store.attemptsOnNode("n1", false, 2))
        .extracting(row -> row.attempt().id().task())
        .containsExactly(1, 0);
    assertThat(store.changesOfNode("n1", 2))
        .extracting(NodeHistory.NodeEvent::state)
        .containsExactly(null, NodeState.DRAINING);
  }
}
