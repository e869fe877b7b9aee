package dev.candor.model.state;

import dev.candor.model.job.WaitReason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Adds up the jobs that begin and cease to wait. A pass may move tens of thousands of clocks, so
 * each holds its user's {@link Waiters}, and counting it takes no lookup.
 */
final class WaitChanges {
  private static final WaitReason[] REASONS = WaitReason.values();

  /** One user's jobs in one queue. */
  static final class Waiters {
    private final List<String> queueAndUser;
    private final int[] more = new int[REASONS.length];
    private int clocks;
    private boolean hasChanged;

    private Waiters(List<String> queueAndUser) {
      this.queueAndUser = queueAndUser;
    }
  }

  private final Map<List<String>, Waiters> all = new HashMap<>();
  private final List<Waiters> changed = new ArrayList<>();
  private List<WaitChange> done = new ArrayList<>();
  private long moment;

  Waiters hold(WaitClock clock) {
    Waiters waiters = all.computeIfAbsent(List.of(clock.queue(), clock.user()), Waiters::new);
    waiters.clocks++;
    return waiters;
  }

  /** Call it after a {@link #count}, since they are forgotten when that is added up. */
  void release(Waiters waiters) {
    waiters.clocks--;
  }

  @SuppressWarnings("EnumOrdinal") // Only in memory.
  void count(Waiters waiters, WaitReason reason, int jobs) {
    waiters.more[reason.ordinal()] += jobs;
    if (!waiters.hasChanged) {
      waiters.hasChanged = true;
      changed.add(waiters);
    }
  }

  /** What is counted from now on happens at this moment. */
  void moveTo(long at) {
    if (at != moment) {
      addUp();
      moment = at;
    }
  }

  List<WaitChange> take() {
    addUp();
    List<WaitChange> taken = done;
    done = new ArrayList<>();
    return taken;
  }

  private void addUp() {
    for (Waiters waiters : changed) {
      List<String> key = waiters.queueAndUser;
      for (int i = 0; i < REASONS.length; i++) {
        if (waiters.more[i] != 0) {
          done.add(
              new WaitChange(key.getFirst(), key.getLast(), REASONS[i], moment, waiters.more[i]));
          waiters.more[i] = 0;
        }
      }
      waiters.hasChanged = false;
      if (waiters.clocks == 0) {
        all.remove(key);
      }
    }
    changed.clear();
  }
}
