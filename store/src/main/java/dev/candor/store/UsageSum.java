package dev.candor.store;

import dev.candor.model.job.WaitTotals;
import dev.candor.model.resource.ResourceSeconds;

/** A part of what one user had in one leaf. The sums are those of {@link UsageView.Total}. */
public record UsageSum(
    String queue,
    String user,
    long attempts,
    ResourceSeconds asked,
    ResourceSeconds measured,
    ResourceSeconds used,
    ResourceSeconds lost,
    WaitTotals waited) {

  /** What cancels its amounts. The attempts were real, however long they seemed. */
  public UsageSum undone() {
    return new UsageSum(
        queue,
        user,
        0,
        asked.negated(),
        measured.negated(),
        used.negated(),
        lost.negated(),
        WaitTotals.NONE.minus(waited));
  }

  /** Under this one's queue and user. */
  public UsageSum plus(UsageSum other) {
    return new UsageSum(
        queue,
        user,
        attempts + other.attempts,
        asked.plus(other.asked),
        measured.plus(other.measured),
        used.plus(other.used),
        lost.plus(other.lost),
        waited.plus(other.waited));
  }
}
