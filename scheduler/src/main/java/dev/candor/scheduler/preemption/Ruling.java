package dev.candor.scheduler.preemption;

import dev.candor.model.config.PreemptionRule;

/** Whether one victim may be stopped for one claimant. */
sealed interface Ruling {
  /** It may, under this rule. */
  record Allowed(PreemptionRule rule) implements Ruling {}

  /** It may not. */
  enum Protection implements Ruling {
    NOT_PREEMPTIBLE,
    COVERED,
    BUDGET,
    DISPLACED_BEFORE,
    TOO_YOUNG,
    NO_RULE
  }
}
