package dev.candor.model.api;

import java.time.Instant;

/**
 * One version of the configuration.
 *
 * @param text the file as it was applied, comments and all
 */
public record ConfigView(long version, Instant appliedAt, String appliedBy, String text) {}
