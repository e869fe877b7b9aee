package dev.candor.federation.store;

import dev.candor.model.api.RoutingView;
import dev.candor.model.job.JobId;
import dev.candor.model.job.JobState;
import org.jspecify.annotations.Nullable;

/**
 * A job that came through a router.
 *
 * @param endedAs null until its cluster has reported its end
 * @param forgotten whether its cluster has reported that it no longer knows the job
 */
public record RoutedJob(
    String ticket,
    RoutingView routing,
    @Nullable JobState endedAs,
    boolean forgotten,
    @Nullable JobId movedTo) {}
