package dev.candor.model.job;

import dev.candor.model.attempt.Termination;
import dev.candor.model.text.Message;
import org.jspecify.annotations.Nullable;

/**
 * Why a job failed or was cancelled.
 *
 * @param termination of the attempt that failed it
 * @param byJob the dependency that doomed it, or the job that displaced that attempt
 */
public record JobCause(String message, @Nullable Termination termination, @Nullable Long byJob) {
  public static JobCause of(String message) {
    return new JobCause(message, null, null);
  }

  public Message explanation() {
    return Message.stored(message, byJob);
  }
}
