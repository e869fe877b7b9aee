package dev.candor.scheduler.nodes;

import dev.candor.model.resource.Resources;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts the requests for GPUs that were seen lately, and picks the typical ones. */
public final class RecentRequests {
  /** More kinds pack no better, and each adds to the cost of every score. */
  private static final int TYPICAL_KINDS = 24;

  private static final int COUNTED_KINDS = 512;

  /** After so many requests the typical ones are reviewed, and all counts fade. */
  private static final int PERIOD = 1_024;

  private static final List<Long> EARLY_REVIEWS = List.of(1L, 4L, 16L, 64L, 256L);

  private static final double FADING = 0.875;

  /** One huge array must not hide all other requests. */
  private static final int MOST_WEIGHT = 64;

  /** A new choice has every node scored again, so it is made only for a shift as large as this. */
  private static final double NOTABLE_SHIFT = 0.1;

  private final Map<Resources, Double> counts = new LinkedHashMap<>();
  private long seen;

  /** Until a job says otherwise, an idle GPU should keep a core beside it. */
  private Map<Resources, Double> typical = Map.of(Resources.parse("cpu=1,gpu=1"), 1.0);

  public RecentRequests copy() {
    RecentRequests copy = new RecentRequests();
    copy.counts.putAll(counts);
    copy.seen = seen;
    copy.typical = typical;
    return copy;
  }

  /** Each with its part of them all. */
  Map<Resources, Double> typical() {
    return typical;
  }

  /** Returns whether the typical requests have changed. */
  boolean add(Resources request, int tasks) {
    if (request.get(Resources.GPU) == 0) {
      return false;
    }
    counts.merge(request, (double) Math.min(tasks, MOST_WEIGHT), Double::sum);
    seen++;
    if (seen % PERIOD == 0) {
      Map<Resources, Double> kept = commonest(COUNTED_KINDS);
      counts.clear();
      kept.forEach((kind, count) -> counts.put(kind, FADING * count));
    } else if (!EARLY_REVIEWS.contains(seen)) {
      return false;
    }
    Map<Resources, Double> next = commonest(TYPICAL_KINDS);
    double sum = next.values().stream().mapToDouble(Double::doubleValue).sum();
    next.replaceAll((_, count) -> count / sum);
    double common =
        next.entrySet().stream()
            .mapToDouble(
                kind -> Math.min(kind.getValue(), typical.getOrDefault(kind.getKey(), 0.0)))
            .sum();
    boolean shifted = 1 - common > NOTABLE_SHIFT;
    typical = shifted ? next : typical;
    return shifted;
  }

  private Map<Resources, Double> commonest(int kinds) {
    Map<Resources, Double> commonest = new LinkedHashMap<>();
    counts.entrySet().stream()
        .sorted(Map.Entry.<Resources, Double>comparingByValue().reversed())
        .limit(kinds)
        .forEach(kind -> commonest.put(kind.getKey(), kind.getValue()));
    return commonest;
  }
}
