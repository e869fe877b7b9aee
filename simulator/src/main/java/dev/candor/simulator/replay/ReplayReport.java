package dev.candor.simulator.replay;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a replay found. A job's wait is all the time within the period during which it had a task
 * left to start.
 *
 * @param comparison null if nothing was proposed
 */
public record ReplayReport(
    Instant since, Instant until, int jobs, Fidelity fidelity, @Nullable Comparison comparison) {}
