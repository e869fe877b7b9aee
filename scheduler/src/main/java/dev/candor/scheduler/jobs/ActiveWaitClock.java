package dev.candor.scheduler.jobs;

import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.state.SharedClock;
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

  /** While it is set, the fields above are as of when that was {@link #followedAt}. */
  private @Nullable ActiveSharedClock followed;

  private @Nullable SharedClock followedAt;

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
    return followed == null ? reason : followed.state().reason();
  }

  public @Nullable Long forJob() {
    return followed == null ? forJob : followed.forJob();
  }

  public int jobs() {
    return jobs;
  }

  long since() {
    catchUp();
    return since;
  }

  void countJob(int sign) {
    jobs += sign;
    if (followed != null) {
      followed.count(0, sign);
    }
  }

  public void setForJob(@Nullable Long forJob) {
    this.forJob = forJob;
  }

  WaitTotals totals(long now) {
    catchUp();
    return totals.plus(reason, now - countedTo);
  }

  /** For one that follows none. */
  public void change(WaitReason next, long now) {
    totals = totals(now);
    countedTo = now;
    reason = next;
    since = jobs == 0 ? 0 : now;
  }

  public @Nullable ActiveSharedClock followed() {
    return followed;
  }

  /** The shared clock has the same reason. */
  public void follow(ActiveSharedClock shared, long now) {
    totals = totals(now);
    countedTo = now;
    followed = shared;
    followedAt = shared.state();
    shared.count(1, jobs);
  }

  /** Goes on alone, with the reason that it has. */
  public void unfollow() {
    if (followed != null) {
      catchUp();
      forJob = followed.forJob();
      followed.count(-1, -jobs);
      followed = null;
      followedAt = null;
    }
  }

  private void catchUp() {
    if (followed != null
        && followedAt != null
        && followed.state().changes() != followedAt.changes()) {
      WaitClock carried = followed.state().carry(asCounted(), followedAt);
      followedAt = followed.state();
      reason = carried.reason();
      totals = carried.totals();
      countedTo = carried.countedTo();
      since = jobs == 0 ? 0 : carried.since();
    }
  }

  public WaitClock save() {
    catchUp();
    return asCounted();
  }

  private WaitClock asCounted() {
    return new WaitClock(id, queue, user, reason, jobs, totals, countedTo, since);
  }
}
