package dev.candor.scheduler.room;

import dev.candor.model.resource.Resources;
import java.util.BitSet;

/** A request, limit or capacity with the slot of each name. Its entries are indexed from 0. */
public final class Amounts {
  private final Resources resources;
  private final int[] slots;
  private final long[] values;

  Amounts(Resources resources, int[] slots) {
    this.resources = resources;
    this.slots = slots;
    this.values = resources.names().stream().mapToLong(resources::get).toArray();
  }

  public Resources resources() {
    return resources;
  }

  public int size() {
    return slots.length;
  }

  public int slot(int entry) {
    return slots[entry];
  }

  public long value(int entry) {
    return values[entry];
  }

  public String name(int entry) {
    return resources.names().get(entry);
  }

  /** The amount in this slot, or 0. */
  public long get(int slot) {
    for (int i = 0; i < slots.length; i++) {
      if (slots[i] == slot) {
        return values[i];
      }
    }
    return 0;
  }

  /** Those of the given slots that are named here, even with 0. */
  public BitSet among(BitSet wanted) {
    BitSet named = new BitSet();
    for (int slot : slots) {
      named.set(slot, wanted.get(slot));
    }
    return named;
  }
}
