package dev.candor.model.job;

import org.jspecify.annotations.Nullable;

/**
 * A reason with its numbers.
 *
 * @param forJob for {@code reserved}, the job that the room is kept for
 * @param since when the reason began to hold
 */
public record Wait(WaitReason reason, String message, @Nullable Long forJob, long since) {}
