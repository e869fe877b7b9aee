package dev.candor.store.totals;

import dev.candor.model.api.PreemptionTotals;
import dev.candor.model.api.PreemptionTotals.Total;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Adds receipts up exactly, by user and up the queue tree. */
public final class ReceiptSums {
  private final SortedMap<String, Sums> lostByQueue = new TreeMap<>();
  private final SortedMap<String, Sums> gainedByQueue = new TreeMap<>();
  private final SortedMap<String, Sums> lostByUser = new TreeMap<>();
  private final SortedMap<String, Sums> gainedByUser = new TreeMap<>();

  public void add(Series series, Sums part) {
    if (!part.hasReceipts()) {
      return;
    }
    if (!series.user().isEmpty()) {
      addTo(lostByQueue, series.queue(), part);
      addTo(lostByUser, series.user(), part);
    }
    if (!series.forUser().isEmpty()) {
      addTo(gainedByQueue, series.forQueue(), part);
      addTo(gainedByUser, series.forUser(), part);
    }
  }

  public PreemptionTotals totals(@Nullable Instant prunedBefore) {
    Sums all = Sums.none();
    lostByQueue.values().forEach(all::add);
    return new PreemptionTotals(
        all.receipts(""),
        totals(upTheTree(lostByQueue)),
        totals(upTheTree(gainedByQueue)),
        totals(lostByUser),
        totals(gainedByUser),
        prunedBefore);
  }

  private static List<Total> totals(SortedMap<String, Sums> sums) {
    return sums.entrySet().stream().map(each -> each.getValue().receipts(each.getKey())).toList();
  }

  private static SortedMap<String, Sums> upTheTree(Map<String, Sums> byLeaf) {
    SortedMap<String, Sums> byQueue = new TreeMap<>();
    byLeaf.forEach(
        (leaf, part) -> {
          for (int end = leaf.length(); end > 0; end = leaf.lastIndexOf('.', end - 1)) {
            addTo(byQueue, leaf.substring(0, end), part);
          }
        });
    return byQueue;
  }

  private static void addTo(Map<String, Sums> sums, String name, Sums part) {
    sums.computeIfAbsent(name, _ -> Sums.none()).add(part);
  }
}
