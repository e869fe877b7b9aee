package dev.candor.scheduler.jobs;

import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.JobCause;

/** No task runs again: its owner has said so, or the session that it was for has gone with it. */
enum OnceLifecycle implements Lifecycle {
  INSTANCE;

  @Override
  public boolean rerunsTasks() {
    return false;
  }

  @Override
  public boolean judge(ActiveTask task, Event.AttemptEnded ended) {
    Outcome outcome = ended.outcome();
    if (outcome.termination() == Termination.SUCCEEDED) {
      task.succeed();
    } else if (outcome.termination() == Termination.CANCELLED) {
      task.job().tasks().countCancelled();
      task.job().noteFailure(new JobCause(outcome.message(), Termination.CANCELLED, null));
    } else {
      task.fail(ended);
    }
    return false;
  }
}
