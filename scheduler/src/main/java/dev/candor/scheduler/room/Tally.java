package dev.candor.scheduler.room;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.LongBinaryOperator;

/** A running sum of amounts. */
public final class Tally {
  private static final long[] NOTHING = {};

  private long[] sums = NOTHING;

  public static Tally of(Amounts amounts) {
    Tally tally = new Tally();
    tally.add(amounts, 1);
    return tally;
  }

  public long get(int slot) {
    return slot < sums.length ? sums[slot] : 0;
  }

  public void add(int slot, long amount) {
    if (slot >= sums.length) {
      sums = Arrays.copyOf(sums, slot + 1);
    }
    sums[slot] += amount;
  }

  public void add(Amounts amounts, int times) {
    for (int i = 0; i < amounts.size(); i++) {
      if (amounts.slot(i) != Slots.NONE) {
        add(amounts.slot(i), amounts.value(i) * times);
      }
    }
  }

  public void add(Tally other, int times) {
    for (int slot = 0; slot < other.sums.length; slot++) {
      add(slot, other.sums[slot] * times);
    }
  }

  int width() {
    return sums.length;
  }

  /** Those of which it has any. */
  public BitSet slots() {
    BitSet slots = new BitSet();
    for (int slot = 0; slot < sums.length; slot++) {
      slots.set(slot, sums[slot] != 0);
    }
    return slots;
  }

  public Tally copy() {
    Tally copy = new Tally();
    copy.sums = sums.clone();
    return copy;
  }

  /** It may be this very one, so callers must not change it. */
  public Tally less(Tally part) {
    if (part.sums.length == 0) {
      return this;
    }
    Tally rest = copy();
    rest.add(part, -1);
    return rest;
  }

  /** The smaller of the two in each slot. */
  public Tally least(Tally other) {
    return combine(other, Math::min);
  }

  /** The larger of the two in each slot. */
  public Tally most(Tally other) {
    return combine(other, Math::max);
  }

  private Tally combine(Tally other, LongBinaryOperator choice) {
    Tally both = new Tally();
    both.sums = new long[Math.max(width(), other.width())];
    Arrays.setAll(both.sums, slot -> choice.applyAsLong(get(slot), other.get(slot)));
    return both;
  }

  /** The first slot in which this is less than the other, or -1. */
  public int firstLack(Tally other) {
    for (int slot = 0; slot < other.sums.length; slot++) {
      if (other.sums[slot] > get(slot)) {
        return slot;
      }
    }
    return -1;
  }

  /** Whether this is at least the other in every slot. */
  public boolean holds(Tally other) {
    return firstLack(other) < 0;
  }

  /** The largest part of the whole that this takes of any one resource. */
  public double dominantShare(Tally whole) {
    double largest = 0;
    for (int slot = 0; slot < sums.length; slot++) {
      largest = Math.max(largest, share(slot, whole));
    }
    return largest;
  }

  /** The parts of the whole, added over all resources: one number for comparing sizes. */
  public double size(Tally whole) {
    double sum = 0;
    for (int slot = 0; slot < sums.length; slot++) {
      sum += share(slot, whole);
    }
    return sum;
  }

  private double share(int slot, Tally whole) {
    return whole.get(slot) == 0 ? 0 : (double) sums[slot] / whole.get(slot);
  }
}
