package dev.candor.cli.run;

import static java.util.Objects.requireNonNull;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.cli.jobs.JobWords;
import dev.candor.cli.terminal.Layout;
import dev.candor.cli.terminal.Output;
import dev.candor.cli.terminal.Style;
import dev.candor.model.api.AttemptView;
import dev.candor.model.api.JobView;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells a run's story on stderr, in three columns: when, who and what. */
final class RunLog {
  private static final int TIME_WIDTH = 6;

  /** Remarks on single attempts, for each job. The summary counts them all. */
  private static final int MOST_REMARKS = 20;

  private final Context context;
  private final Output err;
  private final Instant began;
  private final boolean oneJob;
  private final int idWidth;
  private final int labelWidth;
  private final Set<String> started = new HashSet<>();
  private final Map<String, Integer> remarks = new HashMap<>();

  RunLog(Context context, List<JobView> jobs) {
    this.context = context;
    err = context.err();
    began = jobs.getFirst().submittedAt();
    oneJob = jobs.size() == 1;
    idWidth = jobs.stream().mapToInt(job -> job.id().length()).max().orElseThrow();
    labelWidth =
        jobs.stream()
            .mapToInt(
                job ->
                    Layout.width(label(err, job, job.taskNumbers().get(job.tasks().total() - 1))))
            .max()
            .orElseThrow();
  }

  void tell(RunEvent event) {
    JobView job = event.job();
    switch (event) {
      case RunEvent.Waits waits -> line(event, null, JobWords.waits(waits.waiting(), err));
      case RunEvent.Started(_, _, AttemptView attempt) -> {
        String where = " on " + Words.printable(attempt.node());
        if (started.add(job.id())) {
          int tasks = job.tasks().total();
          line(
              event,
              null,
              err.paint(Style.CYAN, "started")
                  + (tasks == 1 ? "" : " the first of " + tasks + " tasks")
                  + where);
        } else if (attempt.attempt() > 1) {
          remark(
              event,
              attempt,
              err.paint(Style.CYAN, "started attempt " + attempt.attempt()) + where);
        }
      }
      case RunEvent.Ended(_, _, AttemptView attempt) -> {
        Termination end = requireNonNull(attempt.termination());
        if (attempt.missing() != null) {
          remark(
              event,
              attempt,
              err.paint(Style.YELLOW, "could not start on " + Words.printable(attempt.node()))
                  + JobWords.cause(JobWords.ending(attempt)));
        } else if (end != Termination.SUCCEEDED && end != Termination.CANCELLED) {
          remark(
              event,
              attempt,
              err.paint(
                      JobWords.style(end), "attempt %s %s".formatted(attempt.attempt(), end.code()))
                  + JobWords.cause(JobWords.ending(attempt)));
        }
      }
      case RunEvent.JobEnded _ -> {
        // Of a single job, the summary says this next.
        if (!oneJob) {
          line(
              event,
              null,
              err.paint(JobWords.style(job.state()), job.state().code())
                  + (job.state() == JobState.CANCELLED ? JobWords.causeOfEnd(job) : ""));
        }
      }
    }
  }

  /**
   * What goes before each line of a task's output: its name on a terminal, and nothing in a pipe.
   */
  String prefix(Output output, JobView job, int task) {
    return output.isTerminal()
        ? " ".repeat(TIME_WIDTH + 2)
            + Layout.pad(label(output, job, task), labelWidth)
            + output.paint(Style.DIM, "  │ ")
        : "";
  }

  private void remark(RunEvent event, AttemptView attempt, String text) {
    int count = remarks.merge(event.job().id(), 1, Integer::sum);
    if (count <= MOST_REMARKS || event.job().tasks().total() == 1) {
      line(event, attempt.task(), text);
    } else if (count == MOST_REMARKS + 1) {
      line(event, null, err.paint(Style.DIM, "further failures and reruns are only counted"));
    }
  }

  private void line(RunEvent event, @Nullable Integer task, String text) {
    long millis = Math.max(0, Duration.between(began, event.at()).toMillis());
    String time =
        millis < 60_000
            ? String.format(Locale.ROOT, "%.1fs", Math.floor(millis / 100.0) / 10)
            : Times.span(context, began, event.at());
    String lead =
        err.paint(Style.DIM, " ".repeat(Math.max(0, TIME_WIDTH - time.length())) + time)
            + "  "
            + Layout.pad(label(err, event.job(), task), labelWidth)
            + "  ";
    err.line(Layout.hang(err, lead, text));
  }

  /** "7 train/3". The id is there because reasons name other jobs by it. */
  private String label(Output output, JobView job, @Nullable Integer task) {
    String name = Layout.shorten(Words.printable(job.name()));
    return output.paint(Style.DIM, Layout.pad(job.id(), idWidth))
        + " "
        + output.paint(Style.BOLD, name)
        + (task == null || job.tasks().total() == 1 ? "" : "/" + task);
  }
}
