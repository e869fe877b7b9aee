package dev.candor.model.node;

import org.jspecify.annotations.Nullable;

/**
 * A node is out of service since several users' tasks have failed there.
 *
 * @param evidence names the attempts
 * @param until when it is tried again; null if an admin must resume it
 */
public record Suspension(String evidence, @Nullable Long until) {}
