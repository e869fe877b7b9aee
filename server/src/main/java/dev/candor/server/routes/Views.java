package dev.candor.server.routes;

import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import dev.candor.model.job.Dependency;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobCause;
import dev.candor.model.job.JobNaming;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Wait;
import dev.candor.model.text.Durations;
import dev.candor.model.text.Message;
import dev.candor.server.access.Caller;
import dev.candor.store.StoredAttempt;
import java.time.Instant;
import java.util.List;
import java.util.Map;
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
    JobOptions options = caller.owns(job) ? spec.options() : spec.options().forOthers();
    JobCause cause = discreet(status, caller).cause();
    boolean scratch = options.scratch() || job.submitter().folder() == null;
    boolean inherits = !options.cleanEnv() && job.submitter().inheritance() != null;
    Map<String, List<String>> after = Dependency.byKey(job.dependencies(), Dependency::job);
    Map<String, Object> written = options.asWritten();
    written.putAll(Map.of("scratch", scratch, "inherit_env", inherits));
    return new JobView(
        Long.toString(job.id()),
        spec.name(),
        job.user(),
        job.queue(),
        status.state(),
        cause == null ? null : caller.naming().words(cause.explanation()),
        options.priority(),
        options.gang(),
        options.service(),
        options.onDisconnect(),
        scratch,
        inherits,
        options.output(),
        written,
        after.getOrDefault("after", List.of()),
        after.getOrDefault("after_any", List.of()),
        after.getOrDefault("after_failure", List.of()),
        after.getOrDefault("after_start", List.of()),
        after.getOrDefault("after_each", List.of()),
        job.dependencies(),
        spec.labels(),
        spec.groups().stream().map(group -> group(group, caller.owns(job), withEnv)).toList(),
        status.tasks(),
        wait == null ? null : waiting(wait, caller.naming()),
        status.waited().seconds(),
        status.terminations(),
        Instant.ofEpochMilli(job.submittedAt()),
        instant(status.startedAt()),
        instant(status.endedAt()),
        warnings);
  }

  /** The status with a message that the caller may read. */
  static JobStatus discreet(JobStatus status, Caller caller) {
    JobCause cause = status.cause();
    if (cause == null || !isHidden(cause.termination(), caller.owns(status.job()))) {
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
        JobCause.of("a task could not be started (launch_failed)"));
  }

  static WhyView.Ending ending(WhyView.Ending ending, boolean owner, JobNaming naming) {
    String message = isHidden(ending.termination(), owner) ? null : ending.message();
    Long forJob = ending.forJob() == null ? null : Long.valueOf(ending.forJob());
    return new WhyView.Ending(
        ending.termination(),
        ending.attempts(),
        ending.nodes(),
        ending.nodeCount(),
        message == null ? null : naming.words(Message.stored(message, forJob)),
        ending.forJob());
  }

  /** The message of a failed launch names the program or folder. */
  private static boolean isHidden(@Nullable Termination termination, boolean owner) {
    return termination == Termination.LAUNCH_FAILED && !owner;
  }

  private static JobView.Waiting waiting(Wait wait, JobNaming naming) {
    return new JobView.Waiting(
        wait.reason(),
        naming.words(wait.explanation()),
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
        owner ? group.workdir() : null,
        owner ? group.command() : null,
        owner && withEnv ? group.env() : null);
  }

  static AttemptView attempt(StoredAttempt stored, Usage live, boolean owner, JobNaming naming) {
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
        owner && stored.pod() != null ? stored.pod().name() : null,
        Instant.ofEpochMilli(attempt.startedAt()),
        instant(stored.endedAt()),
        outcome == null ? null : outcome.termination(),
        outcome == null ? null : outcome.exitCode(),
        outcome == null ? null : outcome.signal(),
        outcome == null || isHidden(outcome.termination(), owner)
            ? null
            : naming.words(
                Message.stored(
                    outcome.message(), receipt == null ? null : receipt.beneficiary().job())),
        outcome == null ? null : outcome.missing(),
        stored.verdict(),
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
