package dev.candor.model.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A token.
 *
 * @param unconfirmed a restore brought it back, and it does not work until it is confirmed
 * @param token the secret, shown only once, when it is made
 */
public record TokenView(
    String id,
    String user,
    Role role,
    Instant createdAt,
    boolean unconfirmed,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String token) {}
