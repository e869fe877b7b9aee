package dev.candor.agent.link;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.loop.EventLoop;
import dev.candor.agent.loop.Loop;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Looks for the server that leads, by dialling every address over and over. Each has its own pace,
 * so that one that hangs, as a frozen server does, holds up no other.
 */
final class Search {
  private static final long FIRST_DELAY_MILLIS = 50;
  private static final long LONGEST_DELAY_MILLIS = 1_000;

  /** Longer than a failover takes. */
  private static final long PATIENCE_MILLIS = 5_000;

  private final EventLoop loop;
  private final RandomGenerator random;
  private final Function<URI, Session> dial;
  private final Map<URI, Try> tries = new LinkedHashMap<>();
  private long patienceEnd = Long.MAX_VALUE;

  /** The way to one address: idle, waiting for its turn, or being dialled. */
  private static final class Try {
    long delayMillis = FIRST_DELAY_MILLIS;
    Loop.@Nullable Timer turn;
    @Nullable Session dialled;
    boolean hasFailed;
  }

  Search(EventLoop loop, List<URI> addresses, RandomGenerator random, Function<URI, Session> dial) {
    this.loop = loop;
    this.random = random;
    this.dial = dial;
    addresses.forEach(address -> tries.put(address, new Try()));
  }

  void begin() {
    tries.forEach((address, next) -> next.dialled = dial.apply(address));
  }

  /** Tries every address that is not being tried, but for the one that is in use. */
  void resume(@Nullable Session inUse) {
    tries.forEach(
        (address, next) -> {
          if (next.turn == null
              && next.dialled == null
              && (inUse == null || !inUse.address().equals(address))) {
            schedule(address, next);
          }
        });
  }

  /** At random within the delay, so that a cluster's agents do not all return in one instant. */
  private void schedule(URI address, Try next) {
    next.turn =
        loop.after(
            random.nextLong(next.delayMillis / 2, next.delayMillis),
            () -> {
              next.turn = null;
              next.dialled = dial.apply(address);
            });
    next.delayMillis = Math.min(2 * next.delayMillis, LONGEST_DELAY_MILLIS);
  }

  void failed(Session session) {
    Try next = requireNonNull(tries.get(session.address()));
    next.dialled = null;
    next.hasFailed = true;
    if (hasFailedEverywhere()) {
      patienceEnd = Math.min(patienceEnd, loop.millisSinceBoot() + PATIENCE_MILLIS);
    }
  }

  boolean hasLongFailedEverywhere() {
    return loop.millisSinceBoot() >= patienceEnd;
  }

  boolean hasFailedEverywhere() {
    return tries.values().stream().allMatch(next -> next.hasFailed);
  }

  /** Hangs up on all but this one. */
  void stop(@Nullable Session kept) {
    for (Try next : tries.values()) {
      if (next.turn != null) {
        next.turn.cancel();
      }
      if (next.dialled != null && !next.dialled.equals(kept)) {
        next.dialled.abort();
      }
      next.turn = null;
      next.dialled = null;
    }
  }

  /** A server has answered, so the next search starts afresh. */
  void succeeded() {
    stop(null);
    patienceEnd = Long.MAX_VALUE;
    tries.replaceAll((_, _) -> new Try());
  }
}
