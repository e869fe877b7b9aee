package dev.candor.model.config;

import dev.candor.model.document.Value;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A guarantee or limit as written: amounts, percentages of some base, or both.
 *
 * @param percentOfAll set when the whole portion is one percentage, of every resource in the base
 */
public record Portion(
    Resources amounts, SortedMap<String, BigDecimal> percents, @Nullable BigDecimal percentOfAll) {
  public static final Portion NONE =
      new Portion(Resources.NONE, Collections.emptySortedMap(), null);

  private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);

  static Portion read(Value value) {
    if (value instanceof Value.Scalar) {
      return new Portion(Resources.NONE, Collections.emptySortedMap(), percent(value));
    }
    SortedMap<String, BigDecimal> percents = new TreeMap<>();
    List<Value> amounts = new ArrayList<>();
    for (Value member : value.members()) {
      if (member.text().contains("%")) {
        percents.put(member.keyAs(Quantities::name), percent(member));
      } else {
        amounts.add(member);
      }
    }
    return new Portion(
        new Value.Mapping(value.key(), value.line(), amounts).resources(), percents, null);
  }

  private static BigDecimal percent(Value value) {
    String text = value.text().replace(" ", "");
    if (text.matches("\\d{1,3}(\\.\\d{1,9})?%")) {
      BigDecimal percent = new BigDecimal(text.substring(0, text.length() - 1));
      if (percent.compareTo(HUNDRED) <= 0) {
        return percent;
      }
    }
    throw value.invalid(
        Words.quote(value.text())
            + " is neither a percentage up to 100% nor amounts such as {cpu: 8}");
  }

  public boolean isEmpty() {
    return equals(NONE);
  }

  /**
   * The amounts, with percentages taken of {@code above} where it names the resource and else of
   * the cluster. One percentage for all names what {@code above} names, or else what the cluster
   * has.
   */
  public Resources resolve(Resources above, Resources cluster) {
    Resources base = cluster.overriddenBy(above);
    Map<String, Long> parts = new TreeMap<>();
    if (percentOfAll != null) {
      (above.isEmpty() ? cluster : above)
          .forEach((name, amount) -> parts.put(name, part(amount, percentOfAll)));
    }
    percents.forEach((name, percent) -> parts.put(name, part(base.get(name), percent)));
    return amounts.overriddenBy(Resources.of(parts));
  }

  private static long part(long amount, BigDecimal percent) {
    return BigDecimal.valueOf(amount)
        .multiply(percent)
        .divide(HUNDRED, 0, RoundingMode.FLOOR)
        .longValueExact();
  }
}
