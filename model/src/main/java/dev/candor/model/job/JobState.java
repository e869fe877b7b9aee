package dev.candor.model.job;

import dev.candor.model.text.Coded;

/** A job is running while any of its tasks is, even if others wait. */
public enum JobState implements Coded {
  WAITING,
  RUNNING,
  SUCCEEDED,
  FAILED,
  CANCELLED;

  public boolean hasEnded() {
    return this != WAITING && this != RUNNING;
  }
}
