package dev.candor.store.commit;

import dev.candor.model.event.Event;
import dev.candor.model.job.WaitReason;
import dev.candor.model.state.WaitClock;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Works out, from the clocks that a commit saves, when how many jobs began or ceased to wait. */
final class WaitCounts {
  record Change(String queue, String user, WaitReason reason, long at) {}

  private final Map<Long, WaitClock> clocks;
  private final long lastAlive;
  private final Map<Change, Integer> changes = new LinkedHashMap<>();

  /** Takes the clocks as they are stored, by id, and keeps them up to date. */
  WaitCounts(Map<Long, WaitClock> clocks, long lastAlive) {
    this.clocks = clocks;
    this.lastAlive = lastAlive;
  }

  void add(Event.ClockSaved saved) {
    WaitClock clock = saved.clock();
    WaitClock before =
        clock.jobs() == 0 ? clocks.remove(clock.id()) : clocks.put(clock.id(), clock);
    if (before != null) {
      countDowntime(before, clock);
      count(before, before.reason(), saved.at(), -before.jobs());
    }
    count(clock, clock.reason(), saved.at(), clock.jobs());
  }

  /** In order of time. */
  Map<Change, Integer> changes() {
    Map<Change, Integer> inOrder = new LinkedHashMap<>();
    changes.entrySet().stream()
        .filter(change -> change.getValue() != 0)
        .sorted(Comparator.comparingLong(change -> change.getKey().at()))
        .forEach(change -> inOrder.put(change.getKey(), change.getValue()));
    return inOrder;
  }

  /** The first commit after a load saves every clock, with the time that no server ran added. */
  private void countDowntime(WaitClock before, WaitClock after) {
    long down =
        after.totals().minus(before.totals()).millis().getOrDefault(WaitReason.SCHEDULER_DOWN, 0L);
    if (down > 0) {
      long stopped = Math.max(before.countedTo(), lastAlive);
      move(before, before.reason(), WaitReason.SCHEDULER_DOWN, stopped);
      move(before, WaitReason.SCHEDULER_DOWN, before.reason(), stopped + down);
    }
  }

  private void move(WaitClock clock, WaitReason from, WaitReason to, long at) {
    count(clock, from, at, -clock.jobs());
    count(clock, to, at, clock.jobs());
  }

  private void count(WaitClock clock, WaitReason reason, long at, int jobs) {
    changes.merge(new Change(clock.queue(), clock.user(), reason, at), jobs, Integer::sum);
  }
}
