package dev.candor.store;

import dev.candor.model.api.Role;

/** A token without its secret, of which only the hash is kept. */
public record StoredToken(String id, String hash, String user, Role role, long createdAt) {}
