package dev.candor.scheduler.jobs;

import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.WaitReason;
import dev.candor.model.state.TaskProgress;
import org.jspecify.annotations.Nullable;

/** An unfinished task that has left its group's range. Tasks that never ran are only a count. */
public final class ActiveTask {
  enum State {
    /** Between the range, or the stored row, and its first real state. */
    TAKEN,
    READY,
    DELAYED,
    CLAIMED,
    RUNNING,
    /** A gang's member that has ended while others still run. */
    PARKED,
    FINISHED
  }

  final ActiveJob job;
  final int index;

  /** It changes only in an open job, while the task waits. */
  int group;

  @Nullable String pod;

  State state = State.TAKEN;
  int attempts;
  int failures;
  int losses;
  int displacements;
  int passes;
  long readyAt;
  boolean stored;
  boolean unsaved;
  @Nullable ActiveAttempt attempt;
  @Nullable Claim claim;

  /** Where it last ran. A gang's members are told each other's. */
  String address = "";

  ActiveTask(ActiveJob job, int index) {
    this.job = job;
    this.index = index;
    this.group = job.spec().groupIndex(index);
  }

  public int group() {
    return group;
  }

  /** What it waits for that is no affair of the other tasks of its job. */
  public @Nullable WaitReason ownReason() {
    if (claim != null) {
      return claim.reason();
    }
    return state == State.DELAYED ? WaitReason.RETRY_BACKOFF : null;
  }

  GroupSpec spec() {
    return job.spec().groups().get(group);
  }

  TaskProgress save() {
    return new TaskProgress(
        job.id(),
        index,
        attempts,
        failures,
        losses,
        displacements,
        readyAt,
        pod == null ? 0 : group,
        pod,
        passes);
  }

  void restore(TaskProgress progress) {
    attempts = progress.attempts();
    failures = progress.failures();
    losses = progress.losses();
    displacements = progress.displacements();
    passes = progress.passes();
    readyAt = progress.readyAt();
    pod = progress.pod();
    group = pod == null ? group : progress.group();
    stored = true;
  }
}
