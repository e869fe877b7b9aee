package dev.candor.scheduler.jobs;

import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.JobState;

/** Tasks join one by one, each for a pod. None runs again, since its controller makes a new pod. */
record OpenLifecycle(boolean isEndless) implements Lifecycle {
  @Override
  public boolean ownsTasks() {
    return false;
  }

  @Override
  public int waiting(Tasks tasks) {
    return tasks.unfinished().size() - tasks.running();
  }

  @Override
  public boolean judge(ActiveTask task, Event.AttemptEnded ended) {
    Termination termination = ended.outcome().termination();
    if (termination == Termination.SUCCEEDED) {
      task.succeed();
    } else if (termination != Termination.REMOVED && termination != Termination.CANCELLED) {
      task.fail(ended);
    }
    return false;
  }

  /** An application deletes the pods that it has no more use for, which is no failure. */
  @Override
  public JobState endState(Tasks tasks) {
    if (tasks.failed() > 0) {
      return JobState.FAILED;
    }
    return tasks.succeeded() > 0 ? JobState.SUCCEEDED : JobState.CANCELLED;
  }
}
