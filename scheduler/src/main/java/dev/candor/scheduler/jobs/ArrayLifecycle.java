package dev.candor.scheduler.jobs;

import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import java.time.Duration;

/** Each task runs until it has succeeded or spent its retries. */
enum ArrayLifecycle implements Lifecycle {
  INSTANCE;

  private static final long LONGEST_DELAY = Duration.ofDays(365).toMillis();

  @Override
  public boolean judge(ActiveTask task, Event.AttemptEnded ended) {
    Termination termination = ended.outcome().termination();
    if (termination == Termination.SUCCEEDED) {
      task.succeed();
      return false;
    }
    if (termination.spendsRetry() && task.failures() < task.spec().retries()) {
      long delay = task.job().spec().options().retryDelay().toMillis();
      task.backOff(ended.at(), delay, Math.max(delay, LONGEST_DELAY));
    } else if (termination.spendsRetry() || task.losses() >= MAX_LOSSES) {
      task.fail(ended);
      return false;
    }
    return true;
  }
}
