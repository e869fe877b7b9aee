package dev.candor.server.loop;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.OptionalLong;
import java.util.SequencedMap;

/**
 * Measures how long each connected node has been silent, in time during which the server was awake
 * to hear it. The loop turns at least once a heartbeat, so a much longer gap was the server's own
 * (a freeze, a stuck disk, a step of the clock) and counts for nothing.
 */
final class Silences {
  private static final long LONGEST_HEARTBEAT_MILLIS = 5_000;

  /** However short the timeout, agents get this long to find a server that has just come back. */
  private static final long RETURN_MILLIS = 5_000;

  /** In awake time, the longest silent first. */
  private final SequencedMap<String, Long> heardAt = new LinkedHashMap<>();

  private final long firstExpiry;
  private long timeout;
  private long awake;
  private long lastTurn;

  Silences(List<String> connected, long timeout, long now) {
    this.timeout = timeout;
    this.lastTurn = now;
    this.firstExpiry = connected.isEmpty() ? 0 : RETURN_MILLIS;
    connected.forEach(this::heard);
  }

  long timeout() {
    return timeout;
  }

  long heartbeat() {
    return Math.min(LONGEST_HEARTBEAT_MILLIS, timeout / 4);
  }

  /** Every node starts afresh, since it has been keeping to the old pace. */
  void setTimeout(long timeout) {
    this.timeout = timeout;
    heardAt.replaceAll((_, _) -> awake);
  }

  void advance(long now) {
    long gap = now - lastTurn;
    lastTurn = now;
    if (gap > 0 && gap <= 2 * heartbeat()) {
      awake += gap;
    }
  }

  void heard(String node) {
    heardAt.putLast(node, awake);
  }

  void forget(String node) {
    heardAt.remove(node);
  }

  boolean watches(String node) {
    return heardAt.containsKey(node);
  }

  /** The nodes whose time is up, which are watched no longer. */
  List<String> takeExpired() {
    List<String> expired = new ArrayList<>();
    while (!heardAt.isEmpty() && timeLeft() <= 0) {
      expired.add(heardAt.pollFirstEntry().getKey());
    }
    return expired;
  }

  OptionalLong nextCheck() {
    return heardAt.isEmpty()
        ? OptionalLong.empty()
        : OptionalLong.of(lastTurn + Math.min(heartbeat(), timeLeft()));
  }

  private long timeLeft() {
    return Math.max(firstExpiry, heardAt.firstEntry().getValue() + timeout) - awake;
  }
}
