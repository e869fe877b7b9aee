package dev.candor.scheduler;

import dev.candor.scheduler.explain.WhyFacts;
import dev.candor.scheduler.state.FrozenState;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler's state, frozen, for {@link Scheduler#copyOf} on any thread. It shares the records
 * that were last saved, so taking one costs a reference for each node, attempt and job in it.
 *
 * @param at when it was taken
 * @param decidedAt the time of the last pass, from which a copy goes on
 * @param subject what the scheduler itself said of the job that it was taken for
 */
public record Snapshot(long at, long decidedAt, FrozenState frozen, @Nullable WhyFacts subject) {}
