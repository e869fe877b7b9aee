package dev.candor.scheduler.jobs;

import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.state.WaitClock;
import org.jspecify.annotations.Nullable;

/**
 * Time by reason, kept once for all the jobs that wait for the same thing. A change of reason is
 * then one update however many wait.
 */
final class Clock {
  final long id;
  private final String queue;
  final String user;
  WaitReason reason;
  @Nullable Long forJob;
  int jobs;

  /** When the reason last changed under its jobs. */
  long since;

  private WaitTotals totals = WaitTotals.NONE;
  private long countedTo;

  Clock(long id, String queue, String user, WaitReason reason, long now) {
    this.user = user;
    this.id = id;
    this.queue = queue;
    this.reason = reason;
    this.countedTo = now;
  }

  /** The stored reason held until the last server was known to run, and none ran after that. */
  static Clock restore(WaitClock stored, long lastAlive, long now) {
    Clock clock = new Clock(stored.id(), stored.queue(), stored.user(), stored.reason(), now);
    long stopped = Math.max(stored.countedTo(), lastAlive);
    clock.totals =
        stored
            .totals()
            .plus(stored.reason(), stopped - stored.countedTo())
            .plus(WaitReason.SCHEDULER_DOWN, now - stopped);
    clock.jobs = stored.jobs();
    clock.since = stored.since();
    return clock;
  }

  String queue() {
    return queue;
  }

  WaitTotals totals(long now) {
    return totals.plus(reason, now - countedTo);
  }

  void change(WaitReason next, long now) {
    totals = totals(now);
    countedTo = now;
    reason = next;
    since = jobs == 0 ? 0 : now;
  }

  WaitClock save() {
    return new WaitClock(id, queue, user, reason, jobs, totals, countedTo, since);
  }
}
