package dev.candor.cli.run;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.cli.jobs.JobWords;
import dev.candor.cli.terminal.Output;
import dev.candor.cli.terminal.Style;
import dev.candor.cli.terminal.Table;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.resource.Quantities;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.ExitCode;

/** The end of a run: how each job ended and why, what it waited for, and any receipts. */
final class Summary {
  private static final int SIGNAL_BASE = 128;

  private Summary() {}

  static void print(Context context, List<JobWatch> watches) {
    Output err = context.err();
    List<JobView> jobs = watches.stream().map(JobWatch::job).toList();
    Instant last =
        Collections.max(jobs.stream().map(job -> requireNonNull(job.endedAt())).toList());
    String took = Times.span(context, jobs.getFirst().submittedAt(), last);
    if (jobs.size() == 1) {
      JobView job = jobs.getFirst();
      String waited = JobWords.waited(job.waitedSeconds());
      String figures =
          "in %s; attempts: %s%s"
              .formatted(
                  took,
                  JobWords.counts(job.terminations()),
                  waited == null ? "" : "; waited: " + waited);
      err.line(
          JobWords.standing(job, err) + (job.message() == null ? " " : "\nit ended ") + figures);
      receipts(watches.getFirst(), new Table()).print(err);
      return;
    }
    Table table = Table.aligned("ID", "NAME", "QUEUE", "STATE", "ATTEMPTS", "WAITED");
    Table notes = new Table();
    for (JobWatch watch : watches) {
      JobView job = watch.job();
      table.row(
          job.id(),
          job.name(),
          job.queue(),
          JobWords.style(job.state()).of(job.state().code()),
          JobWords.counts(job.terminations()),
          JobWords.waited(job.waitedSeconds()));
      if (job.message() != null) {
        notes.row(
            JobWords.style(job.state()).of(job.state().code()),
            JobWords.title(job) + ": " + job.message());
      }
      receipts(watch, notes);
    }
    err.line("");
    table.print(err);
    err.line("");
    notes.print(err);
    Map<JobState, Long> states =
        jobs.stream().collect(Collectors.groupingBy(JobView::state, Collectors.counting()));
    err.line(
        err.paint(
            Style.BOLD, "%s jobs in %s: %s".formatted(jobs.size(), took, JobWords.counts(states))));
  }

  private static Table receipts(JobWatch watch, Table notes) {
    JobView job = watch.job();
    for (AttemptView attempt : watch.displaced()) {
      notes.row(
          Style.MAGENTA.of("receipt"),
          "%s, task %s, attempt %s gave up %s to job %s under the %s rule after %s; work lost: %s"
              .formatted(
                  JobWords.title(job),
                  attempt.task(),
                  attempt.attempt(),
                  Quantities.words(attempt.resources()),
                  attempt.forJob(),
                  requireNonNull(attempt.rule()).code(),
                  Times.seconds(requireNonNull(attempt.ranSeconds())),
                  attempt.lost()));
    }
    long more =
        job.terminations().entrySet().stream()
                .filter(end -> end.getKey().isDisplacement())
                .mapToLong(Map.Entry::getValue)
                .sum()
            - watch.displaced().size();
    return more > 0
        ? notes.row(Style.MAGENTA.of("receipt"), JobWords.title(job) + " has " + more + " more")
        : notes;
  }

  /** A lone task's own code, as a shell would give it; else 0 if all succeeded, and 1 if not. */
  static int exitCode(List<JobWatch> watches) {
    if (watches.stream().allMatch(watch -> watch.job().state() == JobState.SUCCEEDED)) {
      return ExitCode.OK;
    }
    JobView job = watches.getFirst().job();
    if (watches.size() > 1 || job.tasks().total() > 1 || job.state() != JobState.FAILED) {
      return ExitCode.SOFTWARE;
    }
    return watches.getFirst().latest().map(Summary::exitCode).orElse(ExitCode.SOFTWARE);
  }

  private static int exitCode(AttemptView attempt) {
    if (attempt.termination() == Termination.SIGNALED && attempt.signal() != null) {
      return SIGNAL_BASE + attempt.signal();
    }
    return attempt.termination() == Termination.FAILED
            && attempt.exitCode() != null
            && attempt.exitCode() != 0
        ? attempt.exitCode()
        : ExitCode.SOFTWARE;
  }
}
