package dev.candor.model.task;

import dev.candor.model.text.Coded;

/** What a job can ask for a notice of. It gets each at most once, however many tasks it has. */
public enum Occasion implements Coded {
  START,
  END,
  FAILURE,
  PREEMPTION,
  NEAR_LIMIT
}
