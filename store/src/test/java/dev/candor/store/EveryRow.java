package dev.candor.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.model.api.ConfigView;
import dev.candor.model.api.Role;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Beneficiary;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.config.Config;
import dev.candor.model.config.PreemptionRule;
import dev.candor.model.event.Event;
import dev.candor.model.history.JobAction;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobCause;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.PastUse;
import dev.candor.model.state.TaskProgress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the kept store {@code format-1.sql} was given. Later formats add to it; none may change it.
 */
final class EveryRow {
  static final long END = 3 * Days.MILLIS;

  private static final long DAY = Days.MILLIS;

  private EveryRow() {}

  static void write(Store store) {
    Job pruned = Samples.job(1, "bo", "ops");
    store.commit(ran(pruned, 2_000), List.of(), 3_000);
    while (store.prune(DAY)) {
      assertThat(store.prunedTo()).isEqualTo(DAY);
    }

    Job ended = Samples.job(2, "ann", "lab.vision");
    Job live = Samples.job(3, "ann", "lab");
    Attempt stopping = attempt(live, DAY);
    Stop stop = new Stop(Termination.PREEMPTED, "for 2", gainer());
    List<Event> events = new ArrayList<>(ran(ended, DAY + 2_000));
    events.addAll(Samples.accepted(live, JobState.RUNNING));
    Collections.addAll(
        events,
        new Event.NodeChanged(Samples.node(true)),
        new Event.NodeRemoved(DAY + 1, "n2", "root"),
        new Event.AttemptStarted(live, stopping),
        new Event.StopOrdered(DAY + 300, live, stopping, stop),
        new Event.TaskSaved(new TaskProgress(3, 1, 2, 1, 1, 1, 500)),
        new Event.ClockSaved(DAY + 300, Samples.clock(4, 1), null),
        new Event.UseSaved(new PastUse("lab", "ann", 0.125, DAY)));
    AttemptId past = attempt(ended, 0).id();
    store.commit(
        events,
        List.of(
            new Write.ConfigApplied(
                new ConfigView(
                    1, Instant.ofEpochMilli(DAY), "root", "retention: 1d\nqueues: {lab: {}}"),
                Config.parse("retention: 1d\nqueues: {lab: {}}")),
            new Write.TokenSaved(new StoredToken("t", "hash", "ann", Role.USER, 6)),
            new Write.Submitted(new Submission("ann", "key", "digest", List.of(2L, 3L))),
            new Write.NodeBound("n1", "abc"),
            new Write.TimeoutPromised(7_000),
            new Write.Forecasted(2, 100, DAY, DAY + 500),
            new Write.Acted(3, DAY + 9, JobAction.Kind.HOLD),
            new Write.Freed(past, DAY + 2_001),
            new Write.WorkdirReported(past, "/home")),
        DAY + 3_000);
  }

  /** The answers to every kind of question. */
  static List<Object> read(Store store) {
    store.lead("first");
    Loaded loaded = store.load(END);
    UsageFilter always = new UsageFilter(0, END, null, null);
    ReceiptFilter all = new ReceiptFilter(null, null, null, null);
    return List.of(
        List.of(
            loaded.state(),
            loaded.config(),
            loaded.tokens(),
            loaded.identities(),
            loaded.promisedMillis()),
        store.jobs(new JobFilter(Set.of(), "ann", "lab"), 9, 9).jobs(),
        store.wasPruned(1),
        store.submission("ann", "key").orElseThrow(),
        store.attempts(2, null, 0, 9),
        store.endings(2),
        store.receipts(all, null, 9),
        List.of(
                all,
                new ReceiptFilter(null, null, "ops", null),
                new ReceiptFilter(null, null, null, "bo"))
            .stream()
            .map(store::totals)
            .toList(),
        Set.copyOf(store.usage(always, Map.of(), END)),
        store.forecasts(always),
        store.history(DAY, END, 99, _ -> Resources.NONE).orElseThrow());
  }

  private static List<Event> ran(Job job, long end) {
    Attempt attempt = attempt(job, end - 1_000);
    Outcome outcome =
        new Outcome(
            Termination.PREEMPTED, 143, 15, "stopped", new Usage(0.5, 4_096L, 512L, 0.25), "bye");
    JobStatus sample = Samples.ended(job, JobState.FAILED);
    return List.of(
        new Event.JobAccepted(job),
        new Event.AttemptStarted(job, attempt),
        new Event.AttemptEnded(
            end,
            job,
            attempt,
            outcome,
            new Receipt(gainer(), 1_000, ResourceSeconds.of(Samples.HELD, 1_000))),
        new Event.JobEnded(
            new JobStatus(
                job,
                sample.state(),
                sample.tasks(),
                null,
                sample.waited(),
                sample.terminations(),
                end - 1_000,
                end,
                JobCause.of("exit 1"))));
  }

  private static Attempt attempt(Job job, long start) {
    return new Attempt(
        new AttemptId(job.id(), 0, 1, 1_000), "n1", Samples.HELD, List.of(0, 2), start);
  }

  private static Beneficiary gainer() {
    return new Beneficiary(2, "cy", "lab.speech", PreemptionRule.GUARANTEE);
  }
}
