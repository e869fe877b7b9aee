package dev.candor.store;

import dev.candor.model.event.Event;
import dev.candor.model.job.WaitReason;
import dev.candor.model.state.WaitClock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Works out, from the clocks that a commit saves, when how many jobs began or ceased to wait. */
final class WaitCounts {
  record Change(String queue, String user, WaitReason reason, long at) {}

  private final List<Event.ClockSaved> saves = new ArrayList<>();
  private final Map<Change, Integer> changes = new LinkedHashMap<>();

  void add(Event.ClockSaved saved) {
    saves.add(saved);
  }

  /** In order of time. It compares with the stored rows, so it comes before they are replaced. */
  Map<Change, Integer> changes(Handle handle) {
    Map<Long, WaitClock> clocks = stored(handle);
    for (Event.ClockSaved saved : saves) {
      WaitClock clock = saved.clock();
      WaitClock before = clocks.put(clock.id(), clock);
      if (before != null) {
        countDowntime(handle, before, clock);
        count(before, before.reason(), saved.at(), -before.jobs());
      }
      count(clock, clock.reason(), saved.at(), clock.jobs());
    }
    Map<Change, Integer> inOrder = new LinkedHashMap<>();
    changes.entrySet().stream()
        .filter(change -> change.getValue() != 0)
        .sorted(Comparator.comparingLong(change -> change.getKey().at()))
        .forEach(change -> inOrder.put(change.getKey(), change.getValue()));
    return inOrder;
  }

  /** The first commit after a load saves every clock, with the time that no server ran added. */
  private void countDowntime(Handle handle, WaitClock before, WaitClock after) {
    long down =
        after.totals().minus(before.totals()).millis().getOrDefault(WaitReason.SCHEDULER_DOWN, 0L);
    if (down > 0) {
      long lastAlive = handle.select("SELECT last_alive FROM cluster").mapTo(long.class).one();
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

  private Map<Long, WaitClock> stored(Handle handle) {
    Map<Long, WaitClock> clocks = new HashMap<>();
    for (List<Long> ids :
        Conditions.parts(saves.stream().map(saved -> saved.clock().id()).distinct().toList())) {
      new Conditions()
          .andIn("id", ids)
          .selectAll(handle, "SELECT clock FROM wait_clocks", "")
          .map((row, _) -> Columns.read(row, "clock", WaitClock.class))
          .forEach(clock -> clocks.put(clock.id(), clock));
    }
    return clocks;
  }
}
