package dev.candor.agent.hook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.candor.agent.keeper.Ending;

/** Puts an end into words, as an agent does. */
public final class Conclusions {
  private Conclusions() {}

  public static void check(Ending ending) {
    assertThat(Outcomes.of(ending).termination()).isNotNull();
  }
}
