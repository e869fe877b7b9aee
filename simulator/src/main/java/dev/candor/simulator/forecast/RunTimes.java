package dev.candor.simulator.forecast;

import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import java.time.Duration;

/** A guess at how long attempts run. */
@FunctionalInterface
interface RunTimes {
  long UNKNOWN = Long.MAX_VALUE;

  /** Every task runs to its time limit. */
  RunTimes LIMITS = (_, group, _) -> limitOf(group);

  static long limitOf(GroupSpec group) {
    Duration limit = group.timeLimit();
    return limit == null ? UNKNOWN : limit.toMillis();
  }

  /** The whole run of a task that has run for so long already, or {@link #UNKNOWN}. */
  long of(Job job, GroupSpec group, long elapsed);
}
