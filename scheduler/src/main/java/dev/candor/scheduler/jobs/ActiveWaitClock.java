package dev.candor.scheduler.jobs;

import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.state.WaitClock;
import org.jspecify.annotations.Nullable;

/**
 * Time by reason, kept once for all the jobs that wait for the same thing. A change of reason is
 * then one update however many wait.
 */
public final class ActiveWaitClock {
  private final long id;
  private final String queue;
  private final String user;
  private WaitReason reason;
  private @Nullable Long forJob;
  private int jobs;

  /** When the reason last changed under its jobs. */
  private long since;

  private WaitTotals totals = WaitTotals.NONE;
  private long countedTo;

  public ActiveWaitClock(long id, String queue, String user, WaitReason reason, long now) {
    this.user = user;
    this.id = id;
    this.queue = queue;
    this.reason = reason;
    this.countedTo = now;
  }

  /** The stored reason held until the last server was known to run, and none ran after that. */
  public static ActiveWaitClock restore(WaitClock stored, long lastAlive, long now) {
    ActiveWaitClock clock =
        new ActiveWaitClock(stored.id(), stored.queue(), stored.user(), stored.reason(), now);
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

  public long id() {
    return id;
  }

  public String queue() {
    return queue;
  }

  public String user() {
    return user;
  }

  public WaitReason reason() {
    return reason;
  }

  public @Nullable Long forJob() {
    return forJob;
  }

  public int jobs() {
    return jobs;
  }

  long since() {
    return since;
  }

  void countJob(int sign) {
    jobs += sign;
  }

  public void setForJob(@Nullable Long forJob) {
    this.forJob = forJob;
  }

  WaitTotals totals(long now) {
    return totals.plus(reason, now - countedTo);
  }

  public void change(WaitReason next, long now) {
    totals = totals(now);
    countedTo = now;
    reason = next;
    since = jobs == 0 ? 0 : now;
  }

  public WaitClock save() {
    return new WaitClock(id, queue, user, reason, jobs, totals, countedTo, since);
  }
}
