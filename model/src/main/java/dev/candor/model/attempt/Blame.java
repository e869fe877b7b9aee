package dev.candor.model.attempt;

import dev.candor.model.text.Coded;

/** Whose fault a failure was. */
public enum Blame implements Coded {
  JOB,
  NODE,
  UNKNOWN;

  public String words() {
    return switch (this) {
      case JOB -> "the job's fault";
      case NODE -> "the node's fault";
      case UNKNOWN -> "fault not known";
    };
  }
}
