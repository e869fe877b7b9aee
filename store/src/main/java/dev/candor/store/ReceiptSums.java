package dev.candor.store;

import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.PreemptionTotals.Total;
import dev.candor.model.api.ReceiptView;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Adds receipts up exactly, by user and up the queue tree. */
final class ReceiptSums {
  private final SortedMap<String, Total> lostByQueue = new TreeMap<>();
  private final SortedMap<String, Total> gainedByQueue = new TreeMap<>();
  private final SortedMap<String, Total> lostByUser = new TreeMap<>();
  private final SortedMap<String, Total> gainedByUser = new TreeMap<>();
  private Total all = nothing("");

  void add(ReceiptView receipt) {
    all = plus(all, receipt);
    addUpTheTree(lostByQueue, receipt.queue(), receipt);
    addUpTheTree(gainedByQueue, receipt.forQueue(), receipt);
    addTo(lostByUser, receipt.user(), receipt);
    addTo(gainedByUser, receipt.forUser(), receipt);
  }

  PreemptionTotals totals() {
    return new PreemptionTotals(
        all,
        List.copyOf(lostByQueue.values()),
        List.copyOf(gainedByQueue.values()),
        List.copyOf(lostByUser.values()),
        List.copyOf(gainedByUser.values()));
  }

  private static void addUpTheTree(Map<String, Total> sums, String queue, ReceiptView receipt) {
    for (int end = queue.length(); end > 0; end = queue.lastIndexOf('.', end - 1)) {
      addTo(sums, queue.substring(0, end), receipt);
    }
  }

  private static void addTo(Map<String, Total> sums, String name, ReceiptView receipt) {
    sums.put(name, plus(sums.getOrDefault(name, nothing(name)), receipt));
  }

  private static Total nothing(String name) {
    return new Total(name, 0, Resources.NONE, ResourceSeconds.NONE);
  }

  private static Total plus(Total total, ReceiptView receipt) {
    return new Total(
        total.name(),
        total.attempts() + 1,
        total.taken().plus(receipt.taken()),
        total.lost().plus(receipt.lost()));
  }
}
