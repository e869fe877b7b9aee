package dev.candor.importers.yarn;

import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;
import static java.util.Objects.requireNonNull;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.source.Setting;
import dev.candor.importers.yarn.Capacity.Kind;
import dev.candor.importers.yarn.Capacity.Part;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns capacities into guarantees, weights and limits. Both schedulers take a percentage of the
 * parent's, but YARN's user limit is a multiple of the capacity and Candor's a part of the maximum.
 * So each queue's whole size is followed down the tree.
 */
final class Shares {
  private static final BigDecimal HUNDRED = BigDecimal.valueOf(100);
  private static final MathContext EXACT = MathContext.DECIMAL128;

  /** A percentage has six places. */
  private static final int PLACES = 8;

  /** YARN lets a sum of percentages be off by this much. */
  private static final BigDecimal ROUNDING = new BigDecimal("0.05");

  /** An amount, or else a fraction: of the cluster, or as written, of the queue above. */
  private record Size(boolean isAmount, BigDecimal value) {
    Size times(BigDecimal factor) {
      return new Size(isAmount, value.multiply(factor, EXACT));
    }

    /** The whole size of what is written beneath this one. */
    Size resolve(Size written) {
      return written.isAmount ? written : times(written.value);
    }
  }

  /** By resource. A guarantee that Candor cannot express is absent. */
  private record Extent(Map<String, Size> promised, Map<String, Size> allowed) {}

  /** What the children of one queue ask of one resource, added up by kind. */
  private record Sums(BigDecimal amounts, BigDecimal percents, BigDecimal weights) {
    /** A child's fraction of what amounts leave. Weights divide what percentages leave. */
    BigDecimal fraction(Part part) {
      if (part.number().signum() == 0) {
        return ZERO;
      }
      return switch (part.kind()) {
        case AMOUNT -> part.number().divide(amounts, EXACT);
        case PERCENT -> part.number().divide(percents.max(HUNDRED), EXACT);
        case WEIGHT ->
            ONE.subtract(percents.movePointLeft(2))
                .max(ZERO)
                .multiply(part.number())
                .divide(weights, EXACT);
      };
    }
  }

  private final Setting file;
  private final Labels labels;
  private final SortedSet<String> resources = new TreeSet<>();

  private Shares(YarnQueue root, Labels labels) {
    this.file = root.file();
    this.labels = labels;
    root.subtree()
        .skip(1)
        .flatMap(queue -> Stream.of(capacity(queue), maximum(queue)))
        .forEach(capacity -> resources.addAll(capacity.parts().keySet()));
    resources.remove(Capacity.ALL);
    resources.addAll(
        resources.isEmpty() ? List.of(Capacity.ALL) : List.of(Resources.CPU, Resources.MEMORY));
  }

  static void write(YarnQueue root, Labels labels) {
    for (String key : List.of("capacity", "maximum-capacity")) {
      root.get(key).ifPresent(whole -> whole.acceptIf("100", "100.0", "100%", "-1"));
    }
    Shares shares = new Shares(root, labels);
    Map<String, Size> cluster = new TreeMap<>();
    shares.resources.forEach(resource -> cluster.put(resource, new Size(false, ONE)));
    shares.divide(root, new Extent(cluster, cluster));
  }

  private static Capacity capacity(YarnQueue queue) {
    return queue.get("capacity").map(Capacity::of).orElse(Capacity.UNSET);
  }

  private static Capacity maximum(YarnQueue queue) {
    return queue.get("maximum-capacity").map(Capacity::of).orElse(Capacity.UNSET);
  }

  private void divide(YarnQueue parent, Extent above) {
    Map<String, Sums> sums = new HashMap<>();
    resources.forEach(resource -> sums.put(resource, sums(parent, resource)));
    for (YarnQueue queue : parent.children()) {
      Extent extent = new Extent(new TreeMap<>(), new TreeMap<>(above.allowed()));
      Map<String, Size> max = limit(queue, extent);
      Map<String, Size> guarantee = new TreeMap<>();
      for (String resource : resources) {
        Size base = above.promised().get(resource);
        promise(queue, resource, requireNonNull(sums.get(resource)), base)
            .map(size -> within(queue, size, base, requireNonNull(extent.allowed().get(resource))))
            .ifPresent(
                size -> {
                  guarantee.put(resource, size);
                  extent.promised().put(resource, base == null ? size : base.resolve(size));
                });
      }
      weigh(queue, sums);
      put(queue, "guarantee", guarantee);
      put(queue, "max", max);
      if (queue.isLeaf()) {
        limitUsers(queue, extent);
      }
      divide(queue, extent);
    }
  }

  private Sums sums(YarnQueue parent, String resource) {
    Map<Kind, BigDecimal> sums = new TreeMap<>();
    parent.children().stream()
        .flatMap(queue -> capacity(queue).part(resource).stream())
        .forEach(part -> sums.merge(part.kind(), part.number(), BigDecimal::add));
    BigDecimal percents = sums.getOrDefault(Kind.PERCENT, ZERO);
    if (percents.compareTo(HUNDRED) > 0) {
      Setting list = parent.get("queues").orElseThrow();
      String sum =
          "their capacities add up to " + percents.stripTrailingZeros().toPlainString() + "%";
      boolean strict = file.exactly("legacy-queue-mode.enabled").map(Setting::truth).orElse(true);
      if (strict && percents.subtract(HUNDRED).compareTo(ROUNDING) > 0) {
        throw list.invalid(sum + ", which is more than 100%");
      }
      list.approximate(sum + ", and are scaled to 100%");
    }
    return new Sums(
        sums.getOrDefault(Kind.AMOUNT, ZERO), percents, sums.getOrDefault(Kind.WEIGHT, ZERO));
  }

  /** Its own maximum as it is to be written, by which the extent is narrowed. */
  private Map<String, Size> limit(YarnQueue queue, Extent extent) {
    Map<String, Size> max = new TreeMap<>();
    if (labels.liftsLimits(queue)) {
      return max;
    }
    for (String resource : resources) {
      Part part = maximum(queue).part(resource).orElse(null);
      if (part != null && part.kind() == Kind.WEIGHT) {
        throw queue.get("maximum-capacity").orElseThrow().invalid("cannot be a weight");
      }
      if (part != null && (part.kind() == Kind.AMOUNT || part.number().compareTo(HUNDRED) < 0)) {
        Size size =
            part.kind() == Kind.AMOUNT
                ? new Size(true, part.number())
                : fraction(part.number().movePointLeft(2), RoundingMode.CEILING);
        max.put(resource, size);
        extent.allowed().computeIfPresent(resource, (_, base) -> base.resolve(size));
      }
    }
    return max;
  }

  private static Optional<Size> promise(
      YarnQueue queue, String resource, Sums sums, @Nullable Size base) {
    Part part = capacity(queue).part(resource).orElse(new Part(Kind.PERCENT, ZERO));
    if (part.kind() == Kind.AMOUNT) {
      return Optional.of(new Size(true, part.number()));
    }
    BigDecimal left = ONE;
    if (part.number().signum() > 0 && (base == null || sums.amounts().signum() > 0)) {
      if (base == null || !base.isAmount()) {
        queue
            .get("capacity")
            .orElseThrow()
            .approximate(
                "it is a part of what absolute capacities leave, which no guarantee can say, so it only sets the weight");
        return Optional.empty();
      }
      left = base.value().subtract(sums.amounts()).max(ZERO).divide(base.value().max(ONE), EXACT);
    }
    return Optional.of(fraction(left.multiply(sums.fraction(part)), RoundingMode.FLOOR));
  }

  /** Weights can promise more than a maximum allows, which YARN accepts and Candor does not. */
  private static Size within(YarnQueue queue, Size size, @Nullable Size base, Size allowed) {
    if (base == null
        || size.isAmount()
        || base.isAmount() != allowed.isAmount()
        || base.resolve(size).value().compareTo(allowed.value()) <= 0) {
      return size;
    }
    queue.get("capacity").orElseThrow().approximate("it is cut to the maximum that binds it");
    return fraction(allowed.value().divide(base.value(), EXACT), RoundingMode.FLOOR);
  }

  /** YARN lends idle room in proportion to capacity. */
  private void weigh(YarnQueue queue, Map<String, Sums> sums) {
    String resource = resources.contains(Resources.MEMORY) ? Resources.MEMORY : Capacity.ALL;
    Sums all = requireNonNull(sums.get(resource));
    Part part = capacity(queue).part(resource).orElse(new Part(Kind.PERCENT, ZERO));
    queue
        .draft()
        .weigh(
            part.kind() == Kind.WEIGHT && all.percents().signum() == 0
                ? part.number()
                : all.fraction(part).movePointRight(2));
  }

  private void limitUsers(YarnQueue leaf, Extent extent) {
    Optional<Setting> given =
        leaf.get("user-limit-factor").or(() -> file.exactly("user-limit-factor"));
    BigDecimal factor = given.map(Shares::factor).orElse(ONE);
    if (factor.signum() < 0 || (given.isEmpty() && !leaf.creationSwitches().isEmpty())) {
      return;
    }
    Map<String, Size> limits = new TreeMap<>();
    boolean expressible = false;
    for (String resource : resources) {
      Size promised = extent.promised().get(resource);
      Size allowed = requireNonNull(extent.allowed().get(resource));
      if (promised == null || promised.value().signum() == 0 || labels.liftsLimits(leaf)) {
        continue;
      }
      Size limit = promised.times(factor);
      boolean comparable = limit.isAmount() == allowed.isAmount();
      expressible |= comparable || limit.isAmount();
      if (comparable && limit.value().compareTo(allowed.value()) >= 0) {
        continue;
      }
      if (limit.isAmount()) {
        limits.put(resource, limit);
      } else if (comparable) {
        limits.put(
            resource, fraction(limit.value().divide(allowed.value(), EXACT), RoundingMode.CEILING));
      }
    }
    put(leaf, "user_max", limits);
    if (!expressible) {
      String why = "the capacity that it multiplies is 0, or is no part of the queue's maximum";
      given.ifPresentOrElse(
          setting -> setting.drop(why),
          () ->
              file.approximateDefault(
                  leaf.path() + ".user-limit-factor", "no user limit, since " + why));
    } else if (given.isEmpty() && !limits.isEmpty()) {
      file.approximateDefault(
          "user-limit-factor",
          "YARN's default of 1 keeps each user within the queue's capacity, even on an idle cluster; it became user_max, which you may want to remove");
    }
  }

  private static BigDecimal factor(Setting setting) {
    if (!setting.text().matches("-1(\\.0*)?|\\d{1,9}(\\.\\d{0,20})?")) {
      throw setting.invalid(Words.quote(setting.text()) + " is neither a number like 1.5 nor -1");
    }
    return new BigDecimal(setting.text());
  }

  private static Size fraction(BigDecimal value, RoundingMode rounding) {
    return new Size(false, value.setScale(PLACES, rounding));
  }

  private void put(YarnQueue queue, String key, Map<String, Size> sizes) {
    Set<Size> distinct = new HashSet<>(sizes.values());
    if (sizes.size() == resources.size()
        && distinct.size() == 1
        && !distinct.iterator().next().isAmount()) {
      queue.draft().keys().put(key, percent(distinct.iterator().next()));
      return;
    }
    Entries parts = new Entries();
    sizes.forEach(
        (resource, size) -> {
          if (size.isAmount()) {
            parts.putAmount(
                resource, size.value().min(BigDecimal.valueOf(Quantities.LARGEST)).longValue());
          } else {
            parts.put(resource, percent(size));
          }
        });
    queue.draft().keys().putIfAny(key, parts);
  }

  private static String percent(Size size) {
    return size.value().movePointRight(2).stripTrailingZeros().toPlainString() + "%";
  }
}
