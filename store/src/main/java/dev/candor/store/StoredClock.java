package dev.candor.store;

import dev.candor.model.time.ClockSteps;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What lets the next server take the cluster's time up where it would be by then.
 *
 * @param boot the run of the kernel under which the last server was, if that is known
 * @param bootedAt the cluster's time when that kernel's uptime was 0
 * @param databaseOffset by how much a shared database's clock is ahead of the cluster's time
 */
public record StoredClock(
    ClockSteps steps,
    @Nullable String boot,
    long bootedAt,
    @Nullable Long databaseOffset,
    List<Outage> doubted) {

  /** The time before a load, whose length rests on clocks that may have been set. */
  public record Outage(long end, long millis) {}
}
