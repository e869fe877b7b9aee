package dev.candor.cli.output;

import java.time.Duration;

/**
 * How long to pause between looks at the server: briefly after news, and longer while there is
 * none.
 */
public final class PollInterval {
  private static final long SHORTEST_MILLIS = 40;
  private static final long LONGEST_MILLIS = 1_000;
  private static final int SHARE_OF_QUIET = 20;

  private long lastNews = System.nanoTime();

  public Duration next(boolean news) {
    long now = System.nanoTime();
    if (news) {
      lastNews = now;
    }
    return Duration.ofMillis(
        Math.clamp(
            Duration.ofNanos(now - lastNews).toMillis() / SHARE_OF_QUIET,
            SHORTEST_MILLIS,
            LONGEST_MILLIS));
  }
}
