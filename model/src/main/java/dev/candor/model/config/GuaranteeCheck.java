package dev.candor.model.config;

import static java.util.Objects.requireNonNull;

import dev.candor.model.document.Value;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import java.math.BigDecimal;
import java.util.HashMap;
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

  /** Hundreds of times the largest amount that a file may give. */
  private static final long VAST = 1_000_000_000_000_000_000L;

  private record Place(String queue, String resource, String owner) {}

  /** What the guarantees beneath a queue must share: its own guarantee, or else its max. */
  private static final class Budget {
    final String owner;
    final String kind;
    final long amount;
    long spent;

    Budget(String owner, String kind, long amount) {
      this.owner = owner;
      this.kind = kind;
      this.amount = amount;
    }
  }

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
    Map<String, List<Budget>> budgets = new HashMap<>();
    cluster.forEach(
        (name, amount) -> budgets.put(name, List.of(new Budget("the cluster", "", amount))));
    queues.forEach(queue -> visit(queue, Resources.NONE, Resources.NONE, budgets));
  }

  static void check(List<QueueConfig> queues, Function<String, Value> guaranteeOf) {
    Map<Place, String> faults = new GuaranteeCheck(queues, VAST).faults;
    faults.keySet().retainAll(new GuaranteeCheck(queues, TINY).faults.keySet());
    faults.forEach(
        (place, fault) -> {
          throw guaranteeOf.apply(place.queue()).invalid(fault);
        });
  }

  private void visit(
      QueueConfig queue, Resources promised, Resources allowed, Map<String, List<Budget>> budgets) {
    Resources guarantee = queue.guarantee().resolve(promised, cluster);
    Resources ownMax = queue.limit().resources().resolve(allowed, cluster);
    Resources max = allowed.overriddenBy(ownMax);
    Map<String, List<Budget>> below = new HashMap<>(budgets);
    String owner = "queue " + queue.path();
    ownMax.forEach(
        (name, amount) ->
            below.computeIfPresent(
                name,
                (_, above) ->
                    Stream.concat(Stream.of(new Budget(owner, "max of ", amount)), above.stream())
                        .toList()));
    guarantee.forEach(
        (name, amount) -> {
          if (max.has(name) && amount > max.get(name)) {
            faults.put(
                new Place(queue.path(), name, ""),
                "%s is guaranteed %s, above the max of %s that applies to it"
                    .formatted(owner, words(name, amount), show(name, max.get(name))));
          }
          requireNonNull(budgets.get(name)).forEach(budget -> spend(budget, queue, name, amount));
          below.put(name, List.of(new Budget(owner, "", amount)));
        });
    queue.queues().forEach(child -> visit(child, promised.overriddenBy(guarantee), max, below));
  }

  private void spend(Budget budget, QueueConfig queue, String name, long amount) {
    budget.spent += amount;
    if (budget.spent > budget.amount) {
      faults.put(
          new Place(queue.path(), name, budget.owner),
          "with queue %s, the guarantees under %s add up to %s, more than its %s%s"
              .formatted(
                  queue.path(),
                  budget.owner,
                  words(name, budget.spent),
                  budget.kind,
                  show(name, budget.amount)));
    }
  }

  private static String words(String name, long amount) {
    return isPercentage(amount)
        ? show(name, amount) + " of the " + Quantities.noun(name)
        : Quantities.words(name, amount);
  }

  private static String show(String name, long amount) {
    return isPercentage(amount)
        ? BigDecimal.valueOf(amount).divide(BigDecimal.valueOf(VAST / 100)).toPlainString() + "%"
        : Quantities.format(name, amount);
  }

  /** An amount that is a sizeable, round part of the imagined cluster came from a percentage. */
  private static boolean isPercentage(long amount) {
    return amount >= VAST / 1_000 && amount % (VAST / 1_000_000) == 0;
  }
}
