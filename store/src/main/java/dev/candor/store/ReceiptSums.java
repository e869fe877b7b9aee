package dev.candor.store;

import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.PreemptionTotals.Total;
import dev.candor.model.resource.ResourceSeconds;
import dev.candor.model.resource.Resources;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Adds receipts up exactly, by user and up the queue tree. */
final class ReceiptSums {
  private final SortedMap<String, Total> lostByQueue = new TreeMap<>();
  private final SortedMap<String, Total> gainedByQueue = new TreeMap<>();
  private final SortedMap<String, Total> lostByUser = new TreeMap<>();
  private final SortedMap<String, Total> gainedByUser = new TreeMap<>();
  private Total all = nothing("");

  void add(Series series, Sums sums) {
    Total part = sums.receipts();
    if (part.attempts() == 0) {
      return;
    }
    if (!series.user().isEmpty()) {
      all = plus(all, part);
      addUpTheTree(lostByQueue, series.queue(), part);
      addTo(lostByUser, series.user(), part);
    }
    if (!series.forUser().isEmpty()) {
      addUpTheTree(gainedByQueue, series.forQueue(), part);
      addTo(gainedByUser, series.forUser(), part);
    }
  }

  PreemptionTotals totals(@Nullable Instant prunedBefore) {
    return new PreemptionTotals(
        all,
        List.copyOf(lostByQueue.values()),
        List.copyOf(gainedByQueue.values()),
        List.copyOf(lostByUser.values()),
        List.copyOf(gainedByUser.values()),
        prunedBefore);
  }

  private static void addUpTheTree(Map<String, Total> sums, String queue, Total part) {
    for (int end = queue.length(); end > 0; end = queue.lastIndexOf('.', end - 1)) {
      addTo(sums, queue.substring(0, end), part);
    }
  }

  private static void addTo(Map<String, Total> sums, String name, Total part) {
    sums.put(name, plus(sums.getOrDefault(name, nothing(name)), part));
  }

  private static Total nothing(String name) {
    return new Total(name, 0, Resources.NONE, ResourceSeconds.NONE);
  }

  private static Total plus(Total total, Total part) {
    return new Total(
        total.name(),
        total.attempts() + part.attempts(),
        total.taken().plus(part.taken()),
        total.lost().plus(part.lost()));
  }
}
