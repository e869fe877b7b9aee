package dev.candor.scheduler.budget;

import java.util.ArrayList;
import java.util.List;

/**
 * What one run has been charged: that of a task, or of a whole gang, whose work is lost together. A
 * verdict may yet give it back.
 */
public final class Bill {
  private final List<Charge> charges = new ArrayList<>(0);
  private boolean forgiven;

  Bill() {}

  /** Returns false if nothing more is to be charged. */
  boolean add(Charge charge) {
    return !forgiven && charges.add(charge);
  }

  /** Gives what was charged, and only once. */
  List<Charge> forgive() {
    List<Charge> charged = forgiven ? List.of() : charges;
    forgiven = true;
    return charged;
  }
}
