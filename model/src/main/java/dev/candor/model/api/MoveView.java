package dev.candor.model.api;

import org.jspecify.annotations.Nullable;

/**
 * What came of moving one job off a lost cluster.
 *
 * @param movedTo its new id, or null if it stays
 * @param message why it stays
 */
public record MoveView(String job, @Nullable String movedTo, @Nullable String message) {}
