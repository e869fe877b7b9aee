package dev.candor.model.resource;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.candor.model.text.Words;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.LongBinaryOperator;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whole amounts by name: thousandths for cpu and gpu, bytes for memory, units for the rest. A name
 * with amount 0 differs from an absent one, since a limit of 0 forbids and an absent one allows.
 */
public final class Resources {
  public static final String CPU = "cpu";
  public static final String MEMORY = "memory";
  public static final String GPU = "gpu";

  /** One core, or one GPU. */
  public static final long WHOLE = 1_000;

  public static final Resources NONE = new Resources(new String[0], new long[0]);

  private static final int MAX_RESOURCE_NAMES = 32;
  private static final long LEAST_MEMORY = 1 << 20;

  private final String[] names;
  private final long[] amounts;

  private Resources(String[] names, long[] amounts) {
    this.names = names;
    this.amounts = amounts;
  }

  public static Resources of(Map<String, Long> amounts) {
    SortedMap<String, Long> sorted = new TreeMap<>(amounts);
    return new Resources(
        sorted.keySet().stream().map(String::intern).toArray(String[]::new),
        sorted.values().stream().mapToLong(Long::longValue).toArray());
  }

  /**
   * Reads {@code cpu=16,memory=64Gi}.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public static Resources parse(String text) {
    Map<String, Long> amounts = new TreeMap<>();
    for (String pair : text.split(",", -1)) {
      String[] sides = pair.split("=", -1);
      if (sides.length != 2) {
        throw new IllegalArgumentException(
            Words.quote(pair) + " is not NAME=AMOUNT; write it like cpu=16,memory=64Gi");
      }
      String name = Quantities.name(sides[0].strip());
      if (amounts.put(name, Quantities.parse(name, sides[1])) != null) {
        throw new IllegalArgumentException(name + " is given twice");
      }
    }
    return of(amounts);
  }

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Resources fromDecimals(Map<String, BigDecimal> decimals) {
    Map<String, Long> amounts = new TreeMap<>();
    decimals.forEach(
        (name, value) ->
            amounts.put(
                name, value.multiply(BigDecimal.valueOf(Quantities.scale(name))).longValueExact()));
    return of(amounts);
  }

  /** The amounts as JSON shows them: cores, GPUs, bytes and units. */
  @JsonValue
  public SortedMap<String, BigDecimal> decimals() {
    SortedMap<String, BigDecimal> decimals = new TreeMap<>();
    forEach((name, amount) -> decimals.put(name, Quantities.decimal(name, amount)));
    return decimals;
  }

  public List<String> names() {
    return List.of(names);
  }

  public boolean has(String name) {
    return Arrays.binarySearch(names, name) >= 0;
  }

  /** The amount, or 0 for an absent name. */
  public long get(String name) {
    int index = Arrays.binarySearch(names, name);
    return index < 0 ? 0 : amounts[index];
  }

  public boolean isEmpty() {
    return names.length == 0;
  }

  public void forEach(ObjLongConsumer<String> action) {
    for (int i = 0; i < names.length; i++) {
      action.accept(names[i], amounts[i]);
    }
  }

  public Resources plus(Resources other) {
    return merge(other, Long::sum);
  }

  /** These amounts, replaced by the other's wherever it names one. */
  public Resources overriddenBy(Resources other) {
    return merge(other, (_, theirs) -> theirs);
  }

  /** The smaller of each amount, taking an absent one as 0. */
  public Resources least(Resources other) {
    Map<String, Long> least = toMap();
    least.replaceAll((name, amount) -> Math.min(amount, other.get(name)));
    return of(least);
  }

  /** Both limits at once, taking an absent amount as unlimited. */
  public Resources tighter(Resources other) {
    return merge(other, Math::min);
  }

  public Resources withoutZeros() {
    Map<String, Long> kept = toMap();
    kept.values().removeIf(amount -> amount == 0);
    return of(kept);
  }

  /**
   * Without its zeros.
   *
   * @throws IllegalArgumentException with a message for the user, if no task may ask for it
   */
  public Resources checkedRequest() {
    Resources request = withoutZeros();
    if (request.isEmpty()) {
      throw new IllegalArgumentException("resources: a task must ask for more than 0 of something");
    }
    if (request.names().size() > MAX_RESOURCE_NAMES) {
      throw new IllegalArgumentException(
          "resources: more than the limit of " + MAX_RESOURCE_NAMES + " kinds of resource");
    }
    if (request.has(MEMORY) && request.get(MEMORY) < LEAST_MEMORY) {
      throw new IllegalArgumentException("resources: no program runs in less than 1 MiB of memory");
    }
    long gpu = request.get(GPU);
    if (gpu > WHOLE && gpu % WHOLE != 0) {
      throw new IllegalArgumentException(
          "resources: gpu must be a part of one device, such as 0.5, or a whole number of devices");
    }
    return request;
  }

  private Resources merge(Resources other, LongBinaryOperator both) {
    Map<String, Long> merged = toMap();
    other.forEach((name, amount) -> merged.merge(name, amount, both::applyAsLong));
    return of(merged);
  }

  private Map<String, Long> toMap() {
    Map<String, Long> map = new TreeMap<>();
    forEach(map::put);
    return map;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Resources that
        && Arrays.equals(names, that.names)
        && Arrays.equals(amounts, that.amounts);
  }

  @Override
  public int hashCode() {
    return 31 * Arrays.hashCode(names) + Arrays.hashCode(amounts);
  }

  /** In the order in which people read them: CPUs, memory, GPUs, and then the others. */
  public Stream<String> namesUsualFirst() {
    return Stream.concat(Stream.of(CPU, MEMORY, GPU), names().stream())
        .distinct()
        .filter(this::has);
  }

  /** "cpu 2, memory 4 GiB", for tables. A sentence takes {@link Quantities#words(Resources)}. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ").setEmptyValue("nothing");
    forEach((name, amount) -> text.add(name + " " + Quantities.format(name, amount)));
    return text.toString();
  }
}
