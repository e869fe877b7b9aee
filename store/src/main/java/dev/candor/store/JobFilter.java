package dev.candor.store;

import dev.candor.model.job.JobState;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which jobs to list.
 *
 * @param states empty for all
 * @param queue includes the queues beneath it
 */
public record JobFilter(Set<JobState> states, @Nullable String user, @Nullable String queue) {}
