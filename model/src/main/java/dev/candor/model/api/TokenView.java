package dev.candor.model.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A token.
 *
 * @param token the secret, shown only once, when it is made
 */
public record TokenView(
    String id,
    String user,
    Role role,
    Instant createdAt,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String token) {}
