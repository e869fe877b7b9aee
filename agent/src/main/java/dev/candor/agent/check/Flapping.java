package dev.candor.agent.check;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** Keeps a node out that would otherwise come and go, and fail some tasks each time. */
final class Flapping {
  private static final int DEPARTURES = 3;
  private static final long HOUR_MILLIS = 3_600_000;

  private final Deque<Long> departures = new ArrayDeque<>();
  private long lastFailure;
  private String reason = "";

  /** The node leaves service. */
  void departed(long now) {
    departures.removeIf(then -> now - then >= HOUR_MILLIS);
    departures.add(now);
  }

  void failing(String why, long now) {
    reason = why;
    lastFailure = now;
  }

  /** Why it stays out though its checks pass. */
  Optional<String> hold(long now) {
    return departures.size() < DEPARTURES || now - lastFailure >= HOUR_MILLIS
        ? Optional.empty()
        : Optional.of(
            "it keeps flapping between failed and passed checks, so it returns to service only after an hour with no failed check, or when its agent is restarted; the last time, "
                + reason);
  }
}
