package dev.candor.model.job;

import dev.candor.model.text.Message;
import org.jspecify.annotations.Nullable;

/**
 * A reason with its numbers.
 *
 * @param forJob for {@code reserved}, the job that the room is kept for
 * @param since when the reason began to hold
 */
public record Wait(WaitReason reason, Message explanation, @Nullable Long forJob, long since) {
  /** With jobs under their numbers in this cluster. */
  public String message() {
    return explanation.text();
  }
}
