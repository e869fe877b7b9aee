package dev.candor.model.job;

import dev.candor.model.attempt.Termination;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * How a job stands at one moment, live or ended.
 *
 * @param terminations its ended attempts, counted by cause
 * @param startedAt the start of its first attempt
 */
public record JobStatus(
    Job job,
    JobState state,
    TaskCounts tasks,
    @Nullable Wait waiting,
    WaitTotals waited,
    SortedMap<Termination, Long> terminations,
    @Nullable Long startedAt,
    @Nullable Long endedAt,
    @Nullable JobCause cause) {
  /** Why it failed or was cancelled. */
  public @Nullable String message() {
    return cause == null ? null : cause.message();
  }
}
