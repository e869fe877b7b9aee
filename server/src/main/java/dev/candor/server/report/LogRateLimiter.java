package dev.candor.server.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/** Lets a line through once in a while, and remembers a bounded number of them. */
public final class LogRateLimiter<K> {
  private static final long WINDOW_MILLIS = 5 * 60_000;
  private static final int MOST_KEYS = 20_000;

  /** Oldest first. */
  private final SequencedMap<K, Long> writtenAt = new LinkedHashMap<>();

  /** Whether to write a line that is known by all these keys: only if none of them is recent. */
  public boolean admits(List<K> keys, long now) {
    for (K key : keys) {
      Long last = writtenAt.get(key);
      if (last != null && Math.abs(now - last) < WINDOW_MILLIS) {
        return false;
      }
    }
    keys.forEach(key -> writtenAt.putLast(key, now));
    while (writtenAt.size() > MOST_KEYS) {
      writtenAt.pollFirstEntry();
    }
    return true;
  }
}
