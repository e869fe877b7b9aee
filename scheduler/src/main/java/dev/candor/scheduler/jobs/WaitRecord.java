package dev.candor.scheduler.jobs;

import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import org.jspecify.annotations.Nullable;

/** One job's waiting: the clock that it is on, and how its own totals differ from that clock's. */
public final class WaitRecord {
  @Nullable Clock clock;
  WaitTotals offset = WaitTotals.NONE;
  long since;

  WaitRecord() {}

  /** Null while the job does not wait. */
  public @Nullable WaitReason reason() {
    return clock == null ? null : clock.reason;
  }

  public @Nullable Long forJob() {
    return clock == null ? null : clock.forJob;
  }

  public long since() {
    return clock == null ? since : Math.max(since, clock.since);
  }

  WaitTotals totals(long now) {
    return clock == null ? offset : offset.plus(clock.totals(now));
  }

  void leave(long now) {
    if (clock != null) {
      since = since();
      offset = totals(now);
      clock.jobs--;
      clock = null;
    }
  }

  void join(Clock next, long now) {
    offset = offset.minus(next.totals(now));
    clock = next;
    next.jobs++;
  }
}
