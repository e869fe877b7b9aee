package dev.candor.model.api;

/** Who the server takes the caller for. */
public record CallerView(String user, Role role) {}
