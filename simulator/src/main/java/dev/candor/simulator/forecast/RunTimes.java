package dev.candor.simulator.forecast;

import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.RunHistory;

/** A guess at how long attempts run. */
@FunctionalInterface
public interface RunTimes {
  long UNKNOWN = ActiveAttempt.NEVER;

  /** Every task runs to its time limit. */
  RunTimes LIMITS = (_, group, _) -> RunHistory.limitOf(group);

  /** The whole run of a task that has run for so long already, or {@link #UNKNOWN}. */
  long of(Job job, GroupSpec group, long elapsed);
}
