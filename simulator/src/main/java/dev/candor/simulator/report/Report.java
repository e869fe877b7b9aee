package dev.candor.simulator.report;

import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.ResourceSeconds;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The figures of one run. A job's wait is the time from its arrival to its first start, so those
 * that never started are in no mean; {@code waitedSeconds} counts all waiting by every job.
 *
 * @param meanBoundedSlowdown of the jobs that ran and ended: time in the system ÷ run time, where a
 *     run counts as at least 10 s and the ratio as at least 1
 * @param utilization the part of the cores' time that tasks held, from the first arrival to the end
 * @param lost the work of displaced attempts
 * @param unfinished the jobs that had not ended when the run did
 * @param refused the jobs that were turned down, in a scenario that goes on past them
 */
public record Report(
    int jobs,
    int skipped,
    long attempts,
    double meanWaitSeconds,
    double maxWaitSeconds,
    double meanBoundedSlowdown,
    double utilization,
    double durationSeconds,
    Map<JobState, Integer> states,
    Map<Termination, Long> terminations,
    Map<String, Double> utilizationByResource,
    List<Waits> byQueue,
    List<Waits> bySize,
    Map<WaitReason, Double> waitedSeconds,
    ResourceSeconds lost,
    List<Unfinished> unfinished,
    List<Refused> refused) {
  /** A job that was never accepted. */
  public record Refused(String job, String message) {}

  /** The waits of the jobs of one queue or size that started. */
  public record Waits(
      String name,
      int jobs,
      double meanWaitSeconds,
      double maxWaitSeconds,
      double meanBoundedSlowdown) {}

  /** A job that was left, with its reason unless all of its tasks were running. */
  public record Unfinished(
      String job, JobState state, @Nullable WaitReason reason, @Nullable String message) {}
}
