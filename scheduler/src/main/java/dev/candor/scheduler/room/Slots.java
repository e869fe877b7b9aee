package dev.candor.scheduler.room;

import dev.candor.model.resource.Resources;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Gives each resource's name a small number, its slot. */
public final class Slots {
  public static final int CPU = 0;
  public static final int GPU = 1;

  private final Map<String, Integer> slots =
      new HashMap<>(Map.of(Resources.CPU, CPU, Resources.GPU, GPU));

  /** Most attempts hold one of a few requests, and a restart or a copy reads them all. */
  private Amounts latest = new Amounts(Resources.NONE, new int[0]);

  public Amounts amounts(Resources resources) {
    if (!latest.resources().equals(resources)) {
      latest = new Amounts(resources, resources.names().stream().mapToInt(this::slot).toArray());
    }
    return latest;
  }

  public int slot(String name) {
    return slots.computeIfAbsent(name, _ -> slots.size());
  }

  /** What the tally holds, leaving out zeros. */
  public Resources resources(Tally tally) {
    Map<String, Long> amounts = new TreeMap<>();
    slots.forEach((name, slot) -> amounts.put(name, tally.get(slot)));
    return Resources.of(amounts).withoutZeros();
  }
}
