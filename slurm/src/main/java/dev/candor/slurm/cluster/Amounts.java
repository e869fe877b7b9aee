package dev.candor.slurm.cluster;

import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.LongFunction;

/** Resources in Slurm's units and words. */
public final class Amounts {
  public static final long MEBIBYTE = 1 << 20;
  private static final String UNITS = "KMGTP";

  private Amounts() {}

  public static long cpus(Resources resources) {
    return Math.ceilDiv(resources.get(Resources.CPU), Resources.WHOLE);
  }

  public static long gpus(Resources resources) {
    return Math.ceilDiv(resources.get(Resources.GPU), Resources.WHOLE);
  }

  public static long mebibytes(Resources resources) {
    return resources.get(Resources.MEMORY) / MEBIBYTE;
  }

  /** In the largest unit that gives a whole number or a half, as in 4000M, 2G and 1.50G. */
  public static String size(long bytes) {
    long kibibytes = bytes >> 10;
    int unit = 0;
    while (kibibytes >= 1024 && kibibytes % 1024 == 0 && unit < UNITS.length() - 1) {
      kibibytes >>= 10;
      unit++;
    }
    return bytes == 0
        ? "0"
        : kibibytes > 1024 && kibibytes % 512 == 0 && unit < UNITS.length() - 1
            ? (kibibytes >> 10) + ".50" + UNITS.charAt(unit + 1)
            : kibibytes + UNITS.substring(unit, unit + 1);
  }

  /** The unit is one of K, M, G, T and P. */
  public static String size(long bytes, char unit) {
    double amount = bytes / Math.pow(1024, UNITS.indexOf(unit) + 1);
    return bytes == 0
        ? "0"
        : String.format(
            Locale.ROOT, amount == Math.rint(amount) ? "%.0f%s" : "%.2f%s", amount, unit);
  }

  /** Each resource but cpu and memory, with its count. */
  public static SortedMap<String, Long> generic(Resources resources) {
    SortedMap<String, Long> counts = new TreeMap<>();
    resources
        .withoutZeros()
        .forEach((name, amount) -> counts.put(name, Math.ceilDiv(amount, Quantities.scale(name))));
    counts.keySet().removeAll(Set.of(Resources.CPU, Resources.MEMORY));
    return counts;
  }

  /** Such as gpu:2, with the prefix before each. Empty if there is none. */
  public static Optional<String> gres(Resources resources, String prefix) {
    return generic(resources).entrySet().stream()
        .map(each -> prefix + each.getKey() + ":" + each.getValue())
        .reduce((one, other) -> one + "," + other);
  }

  /** Such as cpu=4,mem=2G,node=1,gres/gpu=1. */
  public static String tres(Resources resources, int nodes, LongFunction<String> size) {
    StringJoiner all = new StringJoiner(",").add("cpu=" + cpus(resources));
    if (resources.get(Resources.MEMORY) > 0) {
      all.add("mem=" + size.apply(resources.get(Resources.MEMORY)));
    }
    if (nodes > 0) {
      all.add("node=" + nodes);
    }
    generic(resources).forEach((name, count) -> all.add("gres/" + name + "=" + count));
    return all.toString();
  }

  /** Such as 4(x2),2. */
  public static String repeated(List<? extends Number> counts) {
    StringJoiner all = new StringJoiner(",");
    for (int at = 0; at < counts.size(); ) {
      int first = at;
      while (at < counts.size() && counts.get(at).longValue() == counts.get(first).longValue()) {
        at++;
      }
      all.add(counts.get(first) + (at - first > 1 ? "(x" + (at - first) + ")" : ""));
    }
    return all.toString();
  }
}
