package dev.candor.server.http;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Usage;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Wait;
import dev.candor.model.text.Durations;
import dev.candor.server.access.Caller;
import dev.candor.store.StoredAttempt;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Jobs and attempts as the API shows them, without what the caller may not see. */
final class Views {
  private Views() {}

  static JobView job(JobStatus status, Caller caller) {
    return job(status, caller, List.of());
  }

  static JobView job(JobStatus status, Caller caller, List<String> warnings) {
    Job job = status.job();
    JobSpec spec = job.spec();
    Wait wait = status.waiting();
    return new JobView(
        Long.toString(job.id()),
        spec.name(),
        job.user(),
        job.queue(),
        status.state(),
        status.message(),
        spec.priority(),
        spec.gang(),
        spec.service(),
        spec.onDisconnect(),
        job.after().stream().map(String::valueOf).toList(),
        spec.labels(),
        spec.groups().stream().map(group -> group(group, caller.owns(job))).toList(),
        status.tasks(),
        wait == null ? null : waiting(wait),
        status.waited().seconds(),
        status.terminations(),
        Instant.ofEpochMilli(job.submittedAt()),
        instant(status.startedAt()),
        instant(status.endedAt()),
        warnings);
  }

  private static JobView.Waiting waiting(Wait wait) {
    return new JobView.Waiting(
        wait.reason(),
        wait.message(),
        Instant.ofEpochMilli(wait.since()),
        wait.forJob() == null ? null : wait.forJob().toString());
  }

  private static JobView.Group group(GroupSpec group, boolean owner) {
    return new JobView.Group(
        group.name(),
        group.count(),
        group.resources(),
        group.nodeSelector(),
        group.timeLimit() == null ? null : Durations.seconds(group.timeLimit().toMillis()),
        group.retries(),
        group.image(),
        owner ? group.command() : null,
        owner ? group.env() : null);
  }

  static AttemptView attempt(StoredAttempt stored, boolean owner) {
    Attempt attempt = stored.attempt();
    Outcome outcome = stored.outcome();
    Receipt receipt = stored.receipt();
    return new AttemptView(
        attempt.id().toString(),
        attempt.id().task(),
        attempt.id().number(),
        attempt.node(),
        attempt.resources(),
        attempt.devices(),
        owner ? stored.workdir() : null,
        Instant.ofEpochMilli(attempt.startedAt()),
        instant(stored.endedAt()),
        outcome == null ? null : outcome.termination(),
        outcome == null ? null : outcome.exitCode(),
        outcome == null ? null : outcome.signal(),
        outcome == null ? null : outcome.message(),
        outcome == null || !owner ? null : outcome.stderrTail(),
        outcome == null ? Usage.UNMEASURED : outcome.usage(),
        receipt == null ? null : Long.toString(receipt.beneficiary().job()),
        receipt == null ? null : receipt.beneficiary().rule(),
        receipt == null ? null : Durations.seconds(receipt.ranMillis()),
        receipt == null ? null : receipt.lost());
  }

  private static @Nullable Instant instant(@Nullable Long millis) {
    return millis == null ? null : Instant.ofEpochMilli(millis);
  }
}
