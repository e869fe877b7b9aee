package dev.candor.model.history;

import dev.candor.model.state.PastUse;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The decayed mean of a dominant share, which is a part of standing.
 *
 * @param user null for the queue as a whole
 */
public record PastShare(String queue, @Nullable String user, double share, Instant at) {
  public static PastShare of(PastUse use) {
    return new PastShare(
        use.queue(),
        use.user().isEmpty() ? null : use.user(),
        use.share(),
        Instant.ofEpochMilli(use.at()));
  }
}
