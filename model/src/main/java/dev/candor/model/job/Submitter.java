package dev.candor.model.job;

import org.jspecify.annotations.Nullable;

/**
 * Who sends a job, and from where.
 *
 * @param folder where the tasks run if they have no {@code workdir} and the node has it
 */
public record Submitter(String user, boolean admin, @Nullable String folder) {}
