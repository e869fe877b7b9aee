package dev.candor.simulator;

import dev.candor.simulator.scenario.Scenario;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The attempts by when they end, and within one moment in the order in which they were added. */
final class EndQueue {
  /** An attempt that has gone, or now ends at another moment, is dropped once it comes up. */
  private final NavigableMap<Long, Deque<VirtualAttempt>> moments = new TreeMap<>();

  void add(VirtualAttempt run) {
    if (run.endsAt() != Scenario.NEVER) {
      moments.computeIfAbsent(run.endsAt(), _ -> new ArrayDeque<>(1)).add(run);
    }
  }

  @Nullable VirtualAttempt first() {
    while (!moments.isEmpty()) {
      Map.Entry<Long, Deque<VirtualAttempt>> first = moments.firstEntry();
      long moment = first.getKey();
      Deque<VirtualAttempt> due = first.getValue();
      for (; !due.isEmpty(); due.remove()) {
        if (!due.element().gone && due.element().endsAt() == moment) {
          return due.element();
        }
      }
      moments.remove(moment);
    }
    return null;
  }
}
