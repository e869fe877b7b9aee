package dev.candor.store;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Termination;
import dev.candor.model.job.Job;

/** An attempt that has ended, with its job as that is defined now. */
public record PastRun(Job job, Attempt attempt, Termination termination, long endedAt) {}
