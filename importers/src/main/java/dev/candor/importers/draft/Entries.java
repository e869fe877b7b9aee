package dev.candor.importers.draft;

import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Durations;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** One mapping of the file that is being written, in the order of writing. */
public final class Entries {
  private static final long MEBIBYTE = 1 << 20;

  private final Map<String, Object> entries = new LinkedHashMap<>();

  /** Amounts as people write them. */
  public static Entries of(Resources resources) {
    Entries amounts = new Entries();
    resources.forEach((name, amount) -> amounts.putAmount(name, amount));
    return amounts;
  }

  /** A value is text, a number, a truth value, a duration, or a list or mapping of them. */
  public Entries put(String key, Object value) {
    entries.put(key, value);
    return this;
  }

  public Entries putAll(Entries others) {
    entries.putAll(others.entries);
    return this;
  }

  /** Leaves out a mapping with nothing in it. */
  public Entries putIfAny(String key, Entries inner) {
    return inner.isEmpty() ? this : put(key, inner);
  }

  public Entries putAmount(String resource, long amount) {
    // 500000000000 is easier to recognize as 500G than 488281250Ki is.
    boolean withUnit =
        resource.equals(Resources.MEMORY) && (amount < MEBIBYTE || amount % MEBIBYTE == 0);
    return put(
        resource,
        withUnit
            ? Quantities.exact(resource, amount)
            : BigDecimal.valueOf(amount).divide(BigDecimal.valueOf(Quantities.scale(resource))));
  }

  public boolean isEmpty() {
    return entries.isEmpty();
  }

  public Map<String, Object> plain() {
    Map<String, Object> plain = new LinkedHashMap<>();
    entries.forEach((key, value) -> plain.put(key, plain(value)));
    return plain;
  }

  private static Object plain(Object value) {
    return switch (value) {
      case Entries inner -> inner.plain();
      case Collection<?> items -> items.stream().map(Entries::plain).toList();
      case Duration time -> Durations.exact(time.toMillis());
      case BigDecimal number when number.stripTrailingZeros().scale() <= 0 -> number.toBigInteger();
      case BigDecimal number -> number.stripTrailingZeros();
      default -> value;
    };
  }
}
