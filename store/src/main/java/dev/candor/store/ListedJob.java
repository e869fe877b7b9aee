package dev.candor.store;

import dev.candor.model.job.JobStatus;
import org.jspecify.annotations.Nullable;

/**
 * One job of a list.
 *
 * @param ended null for a live job, of which only the scheduler can tell
 */
public record ListedJob(long id, @Nullable JobStatus ended) {}
