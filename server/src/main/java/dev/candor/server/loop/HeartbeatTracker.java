package dev.candor.server.loop;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Measures how long each connected node has been silent, in time during which the server was awake
 * to hear it. The loop turns at least once a heartbeat, so a much longer gap was the server's own
 * (a freeze, a stuck disk) and counts for nothing. Agents count on a whole timeout, so it is
 * measured on a clock that cannot be set.
 */
final class HeartbeatTracker {
  private static final long USUAL_HEARTBEAT_MILLIS = 5_000;

  /** A large cluster beats more slowly, so that being idle costs the server little. */
  private static final long HEARTBEAT_MILLIS_PER_NODE = 2;

  private static final long LONGEST_HEARTBEAT_MILLIS = 15_000;

  /** However short the timeout, agents get this long to find a server that has just come back. */
  private static final long RETURN_MILLIS = 5_000;

  /** In awake time, the longest silent first. */
  private final SequencedMap<String, Long> heardAt = new LinkedHashMap<>();

  /** Nodes that are not lost before {@code promisedUntil}, whatever the timeout is now. */
  private final Set<String> promised = new HashSet<>();

  private long promisedUntil;
  private final LongSupplier steadyMillis;
  private final long firstExpiry;
  private long timeout;
  private long awake;
  private long lastTurn;
  private long lastReading;

  HeartbeatTracker(List<String> connected, long timeout, LongSupplier steadyMillis, long now) {
    this.steadyMillis = steadyMillis;
    this.lastReading = steadyMillis.getAsLong();
    this.timeout = timeout;
    this.lastTurn = now;
    this.firstExpiry = connected.isEmpty() ? 0 : RETURN_MILLIS;
    connected.forEach(this::heard);
  }

  long timeout() {
    return timeout;
  }

  long heartbeat() {
    long bySize = HEARTBEAT_MILLIS_PER_NODE * heardAt.size();
    return Math.min(
        Math.clamp(bySize, USUAL_HEARTBEAT_MILLIS, LONGEST_HEARTBEAT_MILLIS), timeout / 4);
  }

  /** Every node starts afresh, since it has been keeping to the old pace. */
  void setTimeout(long timeout) {
    this.timeout = timeout;
    heardAt.replaceAll((_, _) -> awake);
  }

  /** None of these nodes is lost within so long from now. */
  void promise(Set<String> nodes, long millis) {
    if (promisedUntil <= awake) {
      promised.clear();
    }
    promised.addAll(nodes);
    promisedUntil = Math.max(promisedUntil, awake + millis);
  }

  /** What is left of the promise. */
  long promisedMillis() {
    return Math.max(0, promisedUntil - awake);
  }

  void advance(long now) {
    long gap = steadyMillis.getAsLong() - lastReading;
    lastReading += gap;
    lastTurn = now;
    if (gap <= 2 * heartbeat()) {
      awake += gap;
    }
  }

  void heard(String node) {
    heardAt.putLast(node, awake);
  }

  void forget(String node) {
    heardAt.remove(node);
    promised.remove(node);
  }

  boolean watches(String node) {
    return heardAt.containsKey(node);
  }

  boolean watchesOtherThan(String node) {
    return heardAt.size() > (watches(node) ? 1 : 0);
  }

  /** The nodes whose time is up, which are watched no longer. */
  List<String> takeExpired(Predicate<String> spared) {
    List<String> expired =
        heardAt.entrySet().stream()
            .takeWhile(heard -> timeLeft(heard.getValue()) <= 0)
            .map(Map.Entry::getKey)
            .filter(spared.negate())
            .filter(node -> promisedUntil <= awake || !promised.contains(node))
            .toList();
    expired.forEach(this::forget);
    return expired;
  }

  OptionalLong nextCheck() {
    if (heardAt.isEmpty()) {
      return OptionalLong.empty();
    }
    long next =
        heardAt.values().stream()
            .mapToLong(this::timeLeft)
            .filter(left -> left > 0)
            .findFirst()
            .orElse(heartbeat());
    if (promisedUntil > awake) {
      next = Math.min(next, promisedUntil - awake);
    }
    return OptionalLong.of(lastTurn + Math.min(heartbeat(), next));
  }

  private long timeLeft(long heard) {
    return Math.max(firstExpiry, heard + timeout) - awake;
  }
}
