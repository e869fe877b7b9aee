package dev.candor.store;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Usage;
import org.jspecify.annotations.Nullable;

/**
 * What one attempt held and used.
 *
 * @param name its job's
 * @param endedAt null while it runs, as is {@code termination}
 * @param usage only of an attempt that has ended
 */
public record MeasuredAttempt(
    Attempt attempt,
    String name,
    String user,
    String queue,
    @Nullable Long endedAt,
    @Nullable Termination termination,
    Usage usage) {}
