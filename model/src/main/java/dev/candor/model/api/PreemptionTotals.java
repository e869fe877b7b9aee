package dev.candor.model.api;

import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import java.util.List;

/**
 * The receipts of a period, added up. A queue's total includes the queues beneath it.
 *
 * @param all under an empty name
 */
public record PreemptionTotals(
    Total all,
    List<Total> lostByQueue,
    List<Total> gainedByQueue,
    List<Total> lostByUser,
    List<Total> gainedByUser) {

  /** The sum for one queue or user. */
  public record Total(String name, long attempts, Resources taken, ResourceSeconds lost) {}
}
