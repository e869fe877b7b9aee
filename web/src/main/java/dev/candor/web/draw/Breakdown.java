package dev.candor.web.draw;

import dev.candor.model.job.WaitReason;
import dev.candor.web.words.Badge;
import dev.candor.web.words.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.function.Function;

/** A whole and its parts, drawn as one bar and listed in the same order. */
public record Breakdown(List<Part> parts, double total) {
  /**
   * One part.
   *
   * @param before the sum of those before it
   * @param text its amount in words
   */
  public record Part(Badge badge, double before, double amount, String text) {}

  /** In the map's order, without the parts that are nothing. */
  public static <K> Breakdown of(
      Map<K, ? extends Number> amounts, Function<K, Badge> badge, DoubleFunction<String> text) {
    List<Part> parts = new ArrayList<>();
    double total = 0;
    for (Map.Entry<K, ? extends Number> entry : amounts.entrySet()) {
      double amount = entry.getValue().doubleValue();
      if (amount > 0) {
        parts.add(new Part(badge.apply(entry.getKey()), total, amount, text.apply(amount)));
        total += amount;
      }
    }
    return new Breakdown(parts, total);
  }

  public static <K extends Comparable<K>> Breakdown ofCounts(
      Map<K, ? extends Number> counts, Function<K, Badge> badge) {
    return of(new TreeMap<>(counts), badge, count -> Text.number((long) count));
  }

  /** The longest first. */
  public static Breakdown ofWaits(Map<WaitReason, Double> seconds) {
    Map<WaitReason, Double> sorted = new LinkedHashMap<>();
    seconds.entrySet().stream()
        .sorted(Map.Entry.<WaitReason, Double>comparingByValue().reversed())
        .forEach(part -> sorted.put(part.getKey(), part.getValue()));
    return of(sorted, Badge::of, Text::seconds);
  }

  public Scale scale() {
    return new Scale(total);
  }
}
