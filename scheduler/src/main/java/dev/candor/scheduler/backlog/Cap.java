package dev.candor.scheduler.backlog;

import dev.candor.model.job.JobOptions;
import dev.candor.scheduler.jobs.ActiveJob;

/** What keeps a job from running more tasks than it does, whatever room there is. */
public enum Cap {
  NONE,
  MAX_PARALLEL,
  RAMP;

  static Cap of(ActiveJob job) {
    JobOptions options = job.spec().options();
    int taken = job.tasks().running() + job.tasks().claimed();
    if (options.maxParallel() != null && taken >= options.maxParallel()) {
      return MAX_PARALLEL;
    }
    return options.ramp() && taken >= ramp(job) ? RAMP : NONE;
  }

  /**
   * How many tasks have been proved. It follows from what runs and has succeeded, so a restart need
   * store nothing.
   */
  public static long ramp(ActiveJob job) {
    return 1L << Math.min(Integer.SIZE, job.tasks().succeeded() + job.checkpointed());
  }
}
