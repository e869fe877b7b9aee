package dev.candor.model.api;

import java.time.Instant;

/** A link that logs a browser in, once. */
public record LoginView(String url, Instant expiresAt) {}
