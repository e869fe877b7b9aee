package dev.candor.kubernetes.logs;

import java.util.HashMap;
import java.util.Map;

/**
 * Bounds the logs that are followed as they are written. Each costs its node an inotify instance,
 * of which all its daemons may have only 128.
 */
final class Streams {
  private static final int MOST_ON_NODE = 16;
  private static final int MOST = 2_048;

  private final Map<String, Integer> byNode = new HashMap<>();
  private int all;

  /** Returns whether there is room. An urgent one may pass the bounds by as much again. */
  synchronized boolean open(String node, boolean urgent) {
    int times = urgent ? 2 : 1;
    if (all >= times * MOST || byNode.getOrDefault(node, 0) >= times * MOST_ON_NODE) {
      return false;
    }
    all++;
    byNode.merge(node, 1, Integer::sum);
    return true;
  }

  synchronized void close(String node) {
    all--;
    byNode.computeIfPresent(node, (_, count) -> count == 1 ? null : count - 1);
  }
}
