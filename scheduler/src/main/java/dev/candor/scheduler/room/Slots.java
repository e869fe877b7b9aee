package dev.candor.scheduler.room;

import dev.candor.model.resource.Resources;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * Gives a small number, its slot, to each resource that a node has offered or a queue has named.
 * Rooms and tallies are as wide as their highest slot, so a name that is only asked for gets none.
 */
public final class Slots {
  public static final int CPU = 0;
  public static final int GPU = 1;

  /** Of every other name. No room has any of it, and no tally counts it. */
  public static final int NONE = Integer.MAX_VALUE;

  private final Map<String, Integer> slots =
      new HashMap<>(Map.of(Resources.CPU, CPU, Resources.GPU, GPU));

  /** Most attempts hold one of a few requests, and a restart or a copy reads them all. */
  private Amounts latest = new Amounts(Resources.NONE, new int[0]);

  /** Of a capacity, a limit or what an attempt holds. Each of its names has a slot from now on. */
  public Amounts amounts(Resources resources) {
    if (!latest.resources().equals(resources)) {
      resources.names().forEach(name -> slots.putIfAbsent(name, slots.size()));
      latest = asked(resources);
    }
    return latest;
  }

  /** Of a request. It is out of date once {@link #count} has grown. */
  public Amounts asked(Resources resources) {
    return new Amounts(resources, resources.names().stream().mapToInt(this::slot).toArray());
  }

  public int count() {
    return slots.size();
  }

  public int slot(String name) {
    return slots.getOrDefault(name, NONE);
  }

  /** What the tally holds, leaving out zeros. */
  public Resources resources(Tally tally) {
    Map<String, Long> amounts = new TreeMap<>();
    slots.forEach((name, slot) -> amounts.put(name, tally.get(slot)));
    return Resources.of(amounts).withoutZeros();
  }
}
