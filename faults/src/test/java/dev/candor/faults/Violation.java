package dev.candor.faults;

/** A promise was broken. */
final class Violation extends AssertionError {
  private static final long serialVersionUID = 1L;

  /** What must hold after each step, and at the end. */
  enum Promise {
    ACKNOWLEDGED_IS_KEPT,
    SUBMITTED_ONCE,
    ONLY_THE_LEADER_WRITES,
    STARTED_ONCE,
    ORDERS_ARE_ON_RECORD,
    NO_SECOND_COPY,
    NOT_OVERBOOKED,
    ONE_TRUE_END,
    TRUE_DURATIONS,
    MEMORY_EQUALS_TABLES,
    NO_FAULT_OF_ITS_OWN,
    ALL_WORK_FINISHES
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  Violation(Promise promise, String format, Object... values) {
    super(promise + ": " + format.formatted(values));
  }

  static void unless(boolean holds, Promise promise, String format, Object... values) {
    if (!holds) {
      throw new Violation(promise, format, values);
    }
  }
}
