package dev.candor.agent.hook;

import dev.candor.agent.keeper.Start;
import dev.candor.model.text.Durations;

/** Puts time limits into the keeper's terms. */
public final class TimeLimits {
  private TimeLimits() {}

  public static Start.TimeLimit of(long millis) {
    return new Start.TimeLimit(millis, "reached its time limit of " + Durations.format(millis));
  }
}
