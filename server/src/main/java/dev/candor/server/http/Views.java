package dev.candor.server.http;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Termination;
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

  /** With no variables, which may be megabytes for each of thousands of jobs. */
  static JobView listed(JobStatus status, Caller caller) {
    return job(status, caller, List.of(), false);
  }

  static JobView job(JobStatus status, Caller caller, List<String> warnings) {
    return job(status, caller, warnings, true);
  }

  private static JobView job(
      JobStatus status, Caller caller, List<String> warnings, boolean withEnv) {
    Job job = status.job();
    JobSpec spec = job.spec();
    Wait wait = status.waiting();
    return new JobView(
        Long.toString(job.id()),
        spec.name(),
        job.user(),
        job.queue(),
        status.state(),
        discreet(status, caller).message(),
        spec.priority(),
        spec.gang(),
        spec.service(),
        spec.onDisconnect(),
        spec.scratch() || job.submitter().folder() == null,
        !spec.cleanEnv() && job.submitter().inheritance() != null,
        caller.owns(job) ? spec.output() : null,
        job.after().stream().map(String::valueOf).toList(),
        spec.labels(),
        spec.groups().stream().map(group -> group(group, caller.owns(job), withEnv)).toList(),
        status.tasks(),
        wait == null ? null : waiting(wait),
        status.waited().seconds(),
        status.terminations(),
        Instant.ofEpochMilli(job.submittedAt()),
        instant(status.startedAt()),
        instant(status.endedAt()),
        warnings);
  }

  /** The status with a message that the caller may read. */
  static JobStatus discreet(JobStatus status, Caller caller) {
    String message = status.message();
    // A job's message quotes that of the attempt that failed it, and names the termination.
    if (message == null
        || status.terminations().keySet().stream()
            .noneMatch(
                end -> isHidden(end, caller.owns(status.job())) && message.contains(end.code()))) {
      return status;
    }
    return new JobStatus(
        status.job(),
        status.state(),
        status.tasks(),
        status.waiting(),
        status.waited(),
        status.terminations(),
        status.startedAt(),
        status.endedAt(),
        "a task could not be started (launch_failed)");
  }

  static WhyView.Ending ending(WhyView.Ending ending, boolean owner) {
    return isHidden(ending.termination(), owner)
        ? new WhyView.Ending(
            ending.termination(), ending.attempts(), ending.nodes(), ending.nodeCount(), null)
        : ending;
  }

  /** The message of a failed launch names the program or folder. */
  private static boolean isHidden(Termination termination, boolean owner) {
    return termination == Termination.LAUNCH_FAILED && !owner;
  }

  private static JobView.Waiting waiting(Wait wait) {
    return new JobView.Waiting(
        wait.reason(),
        wait.message(),
        Instant.ofEpochMilli(wait.since()),
        wait.forJob() == null ? null : wait.forJob().toString());
  }

  private static JobView.Group group(GroupSpec group, boolean owner, boolean withEnv) {
    return new JobView.Group(
        group.name(),
        group.count(),
        group.resources(),
        group.nodeSelector(),
        group.timeLimit() == null ? null : Durations.seconds(group.timeLimit().toMillis()),
        group.retries(),
        group.image(),
        owner ? group.command() : null,
        owner && withEnv ? group.env() : null);
  }

  static AttemptView attempt(StoredAttempt stored, Usage live, boolean owner) {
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
        outcome == null || isHidden(outcome.termination(), owner) ? null : outcome.message(),
        outcome == null ? null : outcome.missing(),
        outcome == null || !owner ? null : outcome.stderrTail(),
        outcome == null ? live : outcome.usage(),
        receipt == null ? null : Long.toString(receipt.beneficiary().job()),
        receipt == null ? null : receipt.beneficiary().rule(),
        receipt == null ? null : Durations.seconds(receipt.ranMillis()),
        receipt == null ? null : receipt.lost());
  }

  static @Nullable Instant instant(@Nullable Long millis) {
    return millis == null ? null : Instant.ofEpochMilli(millis);
  }
}
