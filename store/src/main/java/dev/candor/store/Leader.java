package dev.candor.store;

import java.time.Duration;

/**
 * The server that holds the lease.
 *
 * @param self whether it is the one that asked
 * @param remaining of the lease, when the database answered
 * @param at what its clock read then
 */
public record Leader(boolean self, String address, Duration remaining, long at) {
  /** How long a lease runs from each renewal. */
  public static final Duration TERM = Duration.ofSeconds(3);
}
