package dev.candor.model.config;

import dev.candor.model.document.Value;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Refuses guarantees that cannot be kept whatever the cluster's size.
 *
 * <p>A percentage of the cluster has no amount yet. So the tree is resolved for a tiny cluster and
 * a vast one, and only what fails for both is a fault of the file.
 */
final class GuaranteeCheck {
  private static final long TINY = 1_000;
  private static final long VAST = 1_000_000_000_000_000L;

  private record Place(String queue, String resource, boolean againstMax) {}

  private final Resources cluster;
  private final Map<Place, String> faults = new LinkedHashMap<>();

  private GuaranteeCheck(List<QueueConfig> queues, long size) {
    Map<String, Long> amounts = new TreeMap<>(Map.of(Resources.CPU, size));
    queues.stream()
        .flatMap(QueueConfig::subtree)
        .map(QueueConfig::guarantee)
        .flatMap(
            portion ->
                Stream.concat(
                    portion.amounts().names().stream(), portion.percents().keySet().stream()))
        .forEach(name -> amounts.put(name, size));
    cluster = Resources.of(amounts);
    siblings(queues, "the cluster", Resources.NONE, Resources.NONE);
  }

  static void check(List<QueueConfig> queues, Function<String, Value> guaranteeOf) {
    Map<Place, String> faults = new GuaranteeCheck(queues, VAST).faults;
    faults.keySet().retainAll(new GuaranteeCheck(queues, TINY).faults.keySet());
    faults.forEach(
        (place, fault) -> {
          throw guaranteeOf.apply(place.queue()).invalid(fault);
        });
  }

  private void siblings(
      List<QueueConfig> queues, String owner, Resources promised, Resources allowed) {
    Resources available = cluster.overriddenBy(promised);
    Resources sum = Resources.NONE;
    for (QueueConfig queue : queues) {
      Resources guarantee = queue.guarantee().resolve(promised, cluster);
      Resources max = allowed.overriddenBy(queue.limit().resources().resolve(allowed, cluster));
      sum = sum.plus(guarantee);
      for (String name : guarantee.names()) {
        if (max.has(name) && guarantee.get(name) > max.get(name)) {
          faults.put(
              new Place(queue.path(), name, true),
              "queue %s is guaranteed %s %s, above the max of %s that binds it"
                  .formatted(queue.path(), name, show(name, guarantee), show(name, max)));
        }
        if (sum.get(name) > available.get(name)) {
          faults.put(
              new Place(queue.path(), name, false),
              "with queue %s, the guarantees of %s under %s add up to %s, more than its %s"
                  .formatted(
                      queue.path(),
                      name,
                      promised.has(name) ? owner : "the cluster",
                      show(name, sum),
                      show(name, available)));
        }
      }
      siblings(
          queue.queues(),
          guarantee.isEmpty() ? owner : "queue " + queue.path(),
          guarantee.isEmpty() ? promised : guarantee,
          max);
    }
  }

  /** An amount that is a sizeable part of the imagined cluster came from a percentage. */
  private static String show(String name, Resources amounts) {
    long amount = amounts.get(name);
    return amount >= VAST / 1_000 && amount % (VAST / 1_000_000) == 0
        ? BigDecimal.valueOf(amount * 100).divide(BigDecimal.valueOf(VAST)).toPlainString() + "%"
        : Quantities.format(name, amount);
  }
}
