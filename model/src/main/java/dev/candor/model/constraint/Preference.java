package dev.candor.model.constraint;

import org.jspecify.annotations.Nullable;

/**
 * A rule that steers a placement and never prevents one. It has exactly one of the two.
 *
 * @param weight against the pod's other preferences of the same kind
 */
public record Preference(
    int weight, @Nullable NodeRule nodes, @Nullable NeighbourRule neighbours) {}
