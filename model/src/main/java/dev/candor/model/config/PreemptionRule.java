package dev.candor.model.config;

import dev.candor.model.text.Coded;

/** The grounds on which a running task may be stopped for a waiting one. */
public enum PreemptionRule implements Coded {
  GUARANTEE,
  PRIORITY,
  FAIR_SHARE,
  DEFRAGMENTATION,
  /** It comes with a scavenger queue, and is not among the rules that a configuration lists. */
  SCAVENGER
}
