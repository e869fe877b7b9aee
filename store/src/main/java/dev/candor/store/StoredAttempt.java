package dev.candor.store;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Receipt;
import dev.candor.model.attempt.Verdict;
import dev.candor.model.pod.PodId;
import org.jspecify.annotations.Nullable;

/**
 * An attempt, running or ended.
 *
 * @param sequence its place in the order of starts
 * @param silent its node said that it wrote nothing
 */
public record StoredAttempt(
    long sequence,
    Attempt attempt,
    @Nullable String workdir,
    @Nullable PodId pod,
    @Nullable Long endedAt,
    @Nullable Outcome outcome,
    @Nullable Receipt receipt,
    boolean silent,
    @Nullable Verdict verdict) {}
