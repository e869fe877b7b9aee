package dev.candor.model.resource;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Work, as amounts times seconds: core-seconds, GPU-seconds, byte-seconds. Sums are exact. */
public record ResourceSeconds(@JsonValue SortedMap<String, BigDecimal> amounts) {
  public static final ResourceSeconds NONE = new ResourceSeconds(new TreeMap<>());

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public ResourceSeconds {
    SortedMap<String, BigDecimal> plain = new TreeMap<>();
    amounts.forEach((name, value) -> plain.put(name, value.stripTrailingZeros()));
    amounts = Collections.unmodifiableSortedMap(plain);
  }

  public static ResourceSeconds of(Resources held, long millis) {
    SortedMap<String, BigDecimal> amounts = held.decimals();
    amounts.replaceAll((_, amount) -> amount.multiply(BigDecimal.valueOf(millis, 3)));
    return new ResourceSeconds(amounts);
  }

  public ResourceSeconds plus(ResourceSeconds other) {
    SortedMap<String, BigDecimal> sum = new TreeMap<>(amounts);
    other.amounts.forEach((name, value) -> sum.merge(name, value, BigDecimal::add));
    return new ResourceSeconds(sum);
  }

  /** The amount, or 0 for an absent name. */
  public BigDecimal get(String name) {
    return amounts.getOrDefault(name, BigDecimal.ZERO);
  }

  public ResourceSeconds negated() {
    SortedMap<String, BigDecimal> negated = new TreeMap<>(amounts);
    negated.replaceAll((_, amount) -> amount.negate());
    return new ResourceSeconds(negated);
  }

  /** "600 cpu-seconds, 1.2 memory GiB-hours". */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ").setEmptyValue("nothing");
    amounts.forEach((name, value) -> text.add(describe(name, value.doubleValue())));
    return text.toString();
  }

  private static String describe(String name, double value) {
    boolean memory = name.equals(Resources.MEMORY);
    double seconds = memory ? value / (1L << 30) : value;
    boolean hours = seconds >= 7_200;
    BigDecimal shown =
        BigDecimal.valueOf(hours ? seconds / 3_600 : seconds).setScale(1, RoundingMode.HALF_UP);
    return "%s %s-%s"
        .formatted(
            shown.stripTrailingZeros().toPlainString(),
            memory ? "GiB" : name,
            hours ? "hours" : "seconds");
  }
}
