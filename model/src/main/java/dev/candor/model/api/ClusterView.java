package dev.candor.model.api;

import java.time.Instant;

/**
 * A member of a federation.
 *
 * @param load as of its last heartbeat, at {@code heardAt}
 */
public record ClusterView(
    String name,
    ClusterState state,
    String address,
    Instant joinedAt,
    Instant heardAt,
    LoadView load) {}
