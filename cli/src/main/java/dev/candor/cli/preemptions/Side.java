package dev.candor.cli.preemptions;

import dev.candor.model.api.PreemptionTotals;
import java.util.List;

/** One of the four ways in which receipts are totalled. */
record Side(String side, String kind, List<PreemptionTotals.Total> totals) {
  static List<Side> of(PreemptionTotals totals) {
    return List.of(
        new Side("lost", "queue", totals.lostByQueue()),
        new Side("lost", "user", totals.lostByUser()),
        new Side("gained", "queue", totals.gainedByQueue()),
        new Side("gained", "user", totals.gainedByUser()));
  }
}
