package dev.candor.model.config;

import org.jspecify.annotations.Nullable;

/** The most that a queue, or one user in it, may hold and run at once. */
public record Limit(Portion resources, @Nullable Integer runningJobs) {}
