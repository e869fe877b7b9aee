package dev.candor.store;

import org.jspecify.annotations.Nullable;

/**
 * Whose use to add up, and over which period.
 *
 * @param since inclusive
 * @param until exclusive, and not in the future
 * @param queue includes the queues beneath it
 */
public record UsageFilter(long since, long until, @Nullable String queue, @Nullable String user) {
  /**
   * Of the time before {@link Store#prunedTo} only whole days are known, so a period grows to them.
   */
  public UsageFilter widenedBefore(long prunedTo) {
    return new UsageFilter(Days.start(since, prunedTo), Days.end(until, prunedTo), queue, user);
  }
}
