package dev.candor.model.api;

import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The receipts of a period, added up. A queue's total includes the queues beneath it.
 *
 * @param all under an empty name
 * @param prunedBefore if the period begins earlier, its receipts up to then are pruned, and count
 *     by whole days
 */
public record PreemptionTotals(
    Total all,
    List<Total> lostByQueue,
    List<Total> gainedByQueue,
    List<Total> lostByUser,
    List<Total> gainedByUser,
    @Nullable Instant prunedBefore) {

  /** The sum for one queue or user. */
  public record Total(String name, long attempts, Resources taken, ResourceSeconds lost) {
    /** Under this one's name. */
    public Total plus(Total other) {
      return new Total(
          name, attempts + other.attempts, taken.plus(other.taken), lost.plus(other.lost));
    }
  }
}
