package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.meaning.Selectors;
import dev.candor.kubernetes.objects.Budget;
import dev.candor.kubernetes.objects.Meta;
import dev.candor.model.constraint.Requirement;
import dev.candor.scheduler.state.PodInventory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The disruption budgets, by which preemption passes over pods that could not be evicted. */
final class Budgets {
  private final Map<String, Map<String, List<Requirement>>> selectorsByNamespace = new HashMap<>();
  private final Map<String, Integer> allowed = new TreeMap<>();
  private boolean changed;

  /** Returns whether it may now cover other pods than it did. */
  boolean put(Budget budget, boolean gone) {
    String name = "the disruption budget " + budget.metadata().key();
    Map<String, List<Requirement>> selectors =
        selectorsByNamespace.computeIfAbsent(budget.metadata().namespace(), _ -> new TreeMap<>());
    changed = true;
    if (gone) {
      allowed.remove(name);
      return selectors.remove(name) != null;
    }
    allowed.put(name, budget.allowed());
    List<Requirement> selector = Selectors.of(budget.spec().selector());
    return !selector.equals(selectors.put(name, selector));
  }

  void tell(PodInventory inventory) {
    if (changed) {
      changed = false;
      inventory.setBudgets(new TreeMap<>(allowed));
    }
  }

  /** A name that no budget has allows nothing. */
  List<String> of(TrackedPod tracked, long now) {
    Meta meta = tracked.pod.metadata();
    List<String> names =
        selectorsByNamespace.getOrDefault(meta.namespace(), Map.of()).entrySet().stream()
            .filter(budget -> Selectors.select(budget.getValue(), meta.labels()))
            .map(Map.Entry::getKey)
            .toList();
    if (names.size() > 1) {
      return List.of("more than one disruption budget, which the Eviction API does not allow for");
    }
    return now < tracked.sparedUntil
        ? List.of("the API server, which has just refused to evict it")
        : names;
  }
}
