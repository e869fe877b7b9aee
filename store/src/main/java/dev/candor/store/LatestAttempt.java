package dev.candor.store;

import dev.candor.model.attempt.Termination;
import org.jspecify.annotations.Nullable;

/**
 * The little that is needed to sum up a job's tasks, of which there may be millions.
 *
 * @param stop only while it runs
 * @param end null while it runs
 */
public record LatestAttempt(
    int task, int number, String node, @Nullable Order stop, @Nullable End end) {
  /** It was told to stop. */
  public record Order(long at, Termination termination) {}

  /** Only a failure has its exit code or signal here. */
  public record End(
      long at, Termination termination, @Nullable Integer exitCode, @Nullable Integer signal) {}
}
