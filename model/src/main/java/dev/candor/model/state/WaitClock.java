package dev.candor.model.state;

import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;

/**
 * Counts time by reason, once for all the jobs that wait for the same thing.
 *
 * @param user whose jobs they all are
 * @param jobs how many wait on it; at 0 the clock is gone
 * @param totals up to {@code countedTo}; the time after that belongs to {@code reason}
 * @param since when the reason began
 */
public record WaitClock(
    long id,
    String queue,
    String user,
    WaitReason reason,
    int jobs,
    WaitTotals totals,
    long countedTo,
    long since) {}
