package dev.candor.cli.run;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.cli.jobs.JobWords;
import dev.candor.cli.terminal.ProgressBar;
import dev.candor.model.api.JobView;
import dev.candor.model.job.TaskCounts;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.ToIntFunction;

/** How far a run has come: a bar on a terminal, and now and then a line in a pipe. */
final class RunProgress implements AutoCloseable {
  private static final Duration BETWEEN_LINES = Duration.ofSeconds(10);

  private final Context context;
  private final ProgressBar bar;
  private final Instant began;
  private Instant lastLine;
  private int doneAtLastLine;

  RunProgress(Context context) {
    this.context = context;
    bar = new ProgressBar(context.err());
    began = context.clock().instant();
    lastLine = began;
  }

  void draw(List<JobView> jobs) {
    TaskCounts tasks = tasks(jobs);
    // A lone task that runs has the terminal to itself.
    if (tasks.total() > 1 || tasks.waiting() > 0) {
      bar.show((double) done(tasks) / tasks.total(), describe(tasks));
    } else {
      bar.close();
    }
  }

  /** Writes a line if there is no bar, more tasks have ended, and the last line is a while ago. */
  void report(List<JobView> jobs) {
    TaskCounts tasks = tasks(jobs);
    int done = done(tasks);
    Instant now = context.clock().instant();
    if (!context.err().isTerminal()
        && done > doneAtLastLine
        && done < tasks.total()
        && now.isAfter(lastLine.plus(BETWEEN_LINES))) {
      context.remark(describe(tasks));
      lastLine = now;
      doneAtLastLine = done;
    }
  }

  private String describe(TaskCounts tasks) {
    long seconds = Math.max(0, Duration.between(began, context.clock().instant()).toSeconds());
    return "%s/%s done in %s: %s"
        .formatted(
            done(tasks), tasks.total(), Times.seconds((double) seconds), JobWords.tasks(tasks));
  }

  private static int done(TaskCounts tasks) {
    return tasks.total() - tasks.waiting() - tasks.running();
  }

  private static TaskCounts tasks(List<JobView> jobs) {
    return new TaskCounts(
        sum(jobs, TaskCounts::waiting),
        sum(jobs, TaskCounts::running),
        sum(jobs, TaskCounts::succeeded),
        sum(jobs, TaskCounts::failed),
        sum(jobs, TaskCounts::cancelled));
  }

  private static int sum(List<JobView> jobs, ToIntFunction<TaskCounts> part) {
    return jobs.stream().map(JobView::tasks).mapToInt(part).sum();
  }

  @Override
  public void close() {
    bar.close();
  }
}
