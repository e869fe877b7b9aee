package dev.candor.model.state;

import java.time.Duration;

/**
 * The decayed mean of a dominant share, as of {@code at}.
 *
 * @param user empty for the queue as a whole
 */
public record PastUse(String queue, String user, double share, long at) {
  /** After 13 half-lives with no use, the past counts for nothing. */
  public static final long REMEMBERED_MILLIS = Duration.ofDays(91).toMillis();

  /** That of an account that was never used, which needs no row. */
  public boolean isBlank() {
    return share == 0 && at == 0;
  }
}
