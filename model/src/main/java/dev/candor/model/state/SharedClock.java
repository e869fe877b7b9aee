package dev.candor.model.state;

import dev.candor.model.job.WaitReason;
import dev.candor.model.job.WaitTotals;

/**
 * The reason of many {@link WaitClock}s that follow it. A change is then one row, and not one each.
 *
 * @param changes how many it has had, which tells two in one millisecond from none
 * @param totals up to {@code since}; the time after that belongs to {@code reason}
 */
public record SharedClock(long id, long changes, WaitReason reason, WaitTotals totals, long since) {
  public SharedClock change(WaitReason next, long now) {
    return new SharedClock(id, changes + 1, next, totalsAt(now), now);
  }

  /** What has become of a clock that has followed this one since it was as {@code before}. */
  public WaitClock carry(WaitClock follower, SharedClock before) {
    if (changes == before.changes) {
      return follower;
    }
    return new WaitClock(
        follower.id(),
        follower.queue(),
        follower.user(),
        reason,
        follower.jobs(),
        follower.totals().plus(totals).minus(before.totalsAt(follower.countedTo())),
        since,
        since);
  }

  private WaitTotals totalsAt(long moment) {
    return totals.plus(reason, moment - since);
  }
}
