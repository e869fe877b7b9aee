package dev.candor.model.access;

import dev.candor.model.api.Role;

/** Who the server takes the caller for. */
public record CallerView(String user, Role role) {}
