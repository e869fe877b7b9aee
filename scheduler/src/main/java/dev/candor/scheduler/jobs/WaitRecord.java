package dev.candor.scheduler.jobs;

import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.state.JobProgress;
import org.jspecify.annotations.Nullable;

/** One job's waiting: the clock that it is on, and how its own totals differ from that clock's. */
public final class WaitRecord {
  private @Nullable ActiveWaitClock clock;
  private WaitTotals offset = WaitTotals.NONE;
  private long ownSince;

  WaitRecord() {}

  /** Null while the job does not wait. */
  public @Nullable ActiveWaitClock clock() {
    return clock;
  }

  public @Nullable WaitReason reason() {
    return clock == null ? null : clock.reason();
  }

  public @Nullable Long forJob() {
    return clock == null ? null : clock.forJob();
  }

  /** When the reason began, for the job alone or for all on its clock. */
  public long since() {
    return clock == null ? ownSince : Math.max(ownSince, clock.since());
  }

  long ownSince() {
    return ownSince;
  }

  WaitTotals offset() {
    return offset;
  }

  WaitTotals totals(long now) {
    return clock == null ? offset : offset.plus(clock.totals(now));
  }

  public void leave(long now) {
    if (clock != null) {
      ownSince = since();
      offset = totals(now);
      clock.countJob(-1);
      clock = null;
    }
  }

  public void join(ActiveWaitClock next, boolean newReason, long now) {
    offset = offset.minus(next.totals(now));
    ownSince = newReason ? now : ownSince;
    clock = next;
    next.countJob(1);
  }

  void restore(JobProgress progress, @Nullable ActiveWaitClock stored) {
    clock = stored;
    offset = progress.waited();
    ownSince = progress.waitingSince();
  }
}
