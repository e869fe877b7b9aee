package dev.candor.model.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.people.Means;
import java.time.Instant;
import java.util.Objects;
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
    @Nullable Instant expiresAt,
    Means means,
    boolean unconfirmed,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String token) {
  /** On an older server, admins made them all. */
  public TokenView {
    means = Objects.requireNonNullElse(means, Means.TOKEN);
  }
}
