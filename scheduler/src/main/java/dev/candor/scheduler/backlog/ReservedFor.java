package dev.candor.scheduler.backlog;

import dev.candor.scheduler.jobs.ActiveJob;
import org.jspecify.annotations.Nullable;

/** The holder of a reservation. */
public sealed interface ReservedFor {
  /** A job that waits. */
  record Job(ActiveJob job) implements ReservedFor {}

  /** A period that an operator has set aside. */
  record Window(String name) implements ReservedFor {}

  /** Null for a window. */
  default @Nullable ActiveJob job() {
    return null;
  }
}
