package dev.candor.cli.steps;

import dev.candor.cli.command.Context;
import dev.candor.cli.command.Times;
import dev.candor.cli.jobs.JobWords;
import dev.candor.cli.terminal.Style;
import dev.candor.client.CandorClient;
import dev.candor.client.ClientException;
import dev.candor.model.api.JobView;
import dev.candor.model.job.WaitReason;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Says why a job waits, and again whenever the reason changes, until it is closed. */
final class WaitReport implements AutoCloseable {
  private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

  private final Context context;
  private final CandorClient client;
  private @Nullable WaitReason told;
  private boolean closed;

  WaitReport(Context context, CandorClient client, JobView job) {
    this.context = context;
    this.client = client;
    Thread.ofPlatform().name("wait-report").daemon().start(() -> watch(job));
  }

  private void watch(JobView first) {
    for (JobView job = first; tell(job); ) {
      LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
      try {
        job = client.job(first.id()).value();
      } catch (ClientException _) {
        // Whoever waits for the start tells of the server's absence.
      }
    }
  }

  /** Returns whether to go on. */
  private boolean tell(JobView job) {
    JobView.Waiting waiting = job.waiting();
    if (waiting == null || waiting.reason() == told) {
      return say(null);
    }
    told = waiting.reason();
    return say(JobWords.standing(job, context.err())) && say(forecast(job));
  }

  private @Nullable String forecast(JobView job) {
    try {
      Instant start = client.why(job.id()).value().estimatedStart();
      return context
          .err()
          .paint(
              Style.DIM,
              (start == null
                      ? ""
                      : "it is expected to start " + Times.coming(context, start) + "; ")
                  + "'candor why %s' says what would help, and Ctrl-C gives up"
                      .formatted(job.id()));
    } catch (ClientException _) {
      return null;
    }
  }

  private synchronized boolean say(@Nullable String line) {
    if (line != null && !closed) {
      context.err().line(line);
    }
    return !closed;
  }

  /** Nothing is written after this. */
  @Override
  public synchronized void close() {
    closed = true;
  }
}
