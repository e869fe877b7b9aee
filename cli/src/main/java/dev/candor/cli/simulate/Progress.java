package dev.candor.cli.simulate;

import dev.candor.cli.command.Context;
import dev.candor.cli.terminal.ProgressBar;
import dev.candor.model.event.Event;
import dev.candor.model.text.Words;
import java.util.List;
import java.util.function.Consumer;

/** Shows how far a long simulation has come: as a bar on a terminal, and a rare line in a pipe. */
final class Progress implements Consumer<List<Event>>, AutoCloseable {
  private static final long BAR_MILLIS = 200;
  private static final long LINE_MILLIS = 10_000;

  private final Context context;
  private final ProgressBar bar;
  private final int jobs;
  private int jobsEnded;
  private long attempts;
  private long shownAt;

  Progress(Context context, int jobs) {
    this.context = context;
    this.bar = new ProgressBar(context.err());
    this.jobs = jobs;
    this.shownAt = context.clock().millis();
  }

  @Override
  public void accept(List<Event> events) {
    for (Event event : events) {
      jobsEnded += event instanceof Event.JobEnded ? 1 : 0;
      attempts += event instanceof Event.AttemptStarted ? 1 : 0;
    }
    boolean terminal = context.err().isTerminal();
    long now = context.clock().millis();
    if (now - shownAt >= (terminal ? BAR_MILLIS : LINE_MILLIS)) {
      shownAt = now;
      String text =
          "%s of %s ended, %s started"
              .formatted(jobsEnded, Words.count(jobs, "job"), Words.count(attempts, "attempt"));
      if (terminal) {
        bar.show((double) jobsEnded / jobs, text);
      } else {
        context.remark(text);
      }
    }
  }

  @Override
  public void close() {
    bar.close();
  }
}
