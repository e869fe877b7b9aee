package dev.candor.scheduler.jobs;

import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.state.SharedClock;
import org.jspecify.annotations.Nullable;

/** A cohort's reason, which the clocks of its shapes follow with no word to each. */
public final class ActiveSharedClock {
  private SharedClock state;
  private @Nullable Long forJob;
  private int followers;
  private int jobs;

  public ActiveSharedClock(long id, WaitReason reason, @Nullable Long forJob, long now) {
    this.state = new SharedClock(id, 0, reason, WaitTotals.NONE, now);
    this.forJob = forJob;
  }

  public SharedClock state() {
    return state;
  }

  public @Nullable Long forJob() {
    return forJob;
  }

  public int followers() {
    return followers;
  }

  /** On all its followers. */
  public int jobs() {
    return jobs;
  }

  void count(int moreFollowers, int moreJobs) {
    followers += moreFollowers;
    jobs += moreJobs;
  }

  /** Returns whether the reason is another. */
  public boolean change(WaitReason reason, @Nullable Long holder, long now) {
    boolean changes = reason != state.reason();
    state = changes ? state.change(reason, now) : state;
    forJob = holder;
    return changes;
  }
}
