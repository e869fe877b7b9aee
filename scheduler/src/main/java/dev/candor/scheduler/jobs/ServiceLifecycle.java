package dev.candor.scheduler.jobs;

import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import java.time.Duration;

/** Each task starts again whenever it ends, ever later if it keeps ending soon. */
enum ServiceLifecycle implements Lifecycle {
  INSTANCE;

  /** The longest back-off. A run of this length also starts the back-off anew. */
  private static final long HEALTHY_RUN = Duration.ofMinutes(10).toMillis();

  /** Even with no retry delay, a service that ends at once must not spin. */
  private static final long SHORTEST_DELAY = Duration.ofSeconds(1).toMillis();

  @Override
  public boolean isEndless() {
    return true;
  }

  @Override
  public boolean judge(ActiveTask task, Event.AttemptEnded ended) {
    Termination termination = ended.outcome().termination();
    if (termination == Termination.SUCCEEDED || termination.spendsRetry()) {
      if (ended.at() - ended.attempt().startedAt() >= HEALTHY_RUN) {
        task.setBackOff(0, task.readyAt());
      }
      long delay = task.job().spec().options().retryDelay().toMillis();
      task.backOff(ended.at(), Math.max(delay, SHORTEST_DELAY), Math.max(delay, HEALTHY_RUN));
    }
    return true;
  }
}
