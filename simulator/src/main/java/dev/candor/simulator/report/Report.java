package dev.candor.simulator.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.WaitReason;
import dev.candor.model.resource.ResourceSeconds;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The figures of one run. A job's wait is the time from its arrival to its first start, so those
 * that never started are in no mean; {@code waitedSeconds} counts all waiting by every job.
 *
 * @param waitedLongest by all of its waiting, so also that of its later tasks; null if none waited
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
    @Nullable JobWait waitedLongest,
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
  /** The longest wait first, and of equal ones the job that came first. */
  public static final Comparator<JobStatus> BY_WAIT =
      Comparator.<JobStatus>comparingLong(status -> -status.waited().total())
          .thenComparingLong(status -> status.job().id());

  /** One job. In a replay, {@code job} is its real id, and only there has it a {@code name} too. */
  public interface Named {
    String job();

    @Nullable String name();

    /** "train", or in a replay "job 41 (train)". */
    default String label() {
      return Report.label(job(), name());
    }
  }

  /** A job that was never accepted. */
  public record Refused(
      String job, @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String name, String message)
      implements Named {}

  /**
   * All the time for which a job had a task left to start.
   *
   * @param reason the one that took most of it
   */
  public record JobWait(
      String job,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String name,
      String user,
      String queue,
      double seconds,
      WaitReason reason)
      implements Named {}

  /** The waits of the jobs of one queue or size that started. */
  public record Waits(
      String name,
      int jobs,
      double meanWaitSeconds,
      double maxWaitSeconds,
      double meanBoundedSlowdown) {}

  /** A job that was left, with its reason unless all of its tasks were running. */
  public record Unfinished(
      String job,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String name,
      JobState state,
      @Nullable WaitReason reason,
      @Nullable String message)
      implements Named {}

  public static String label(String job, @Nullable String name) {
    return name == null ? job : "job " + job + " (" + name + ")";
  }

  /** The attempts that were stopped to make room. */
  public long displaced() {
    return terminations.entrySet().stream()
        .filter(ends -> ends.getKey().isDisplacement())
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
