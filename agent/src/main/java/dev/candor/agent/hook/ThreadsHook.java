package dev.candor.agent.hook;

import dev.candor.model.protocol.Launch;
import java.util.Set;

/** Tells a task how many threads to start. Left to itself, a library starts one for every core. */
record ThreadsHook() implements Hook {
  @Override
  public void prepare(Plan plan) {
    describe(plan);
  }

  @Override
  public void describe(Plan plan) {
    Launch launch = plan.launch;
    plan.jobVariables.putAll(
        launch.threadVariables(
            launch.image() == null ? plan.submittersVariables().keySet() : Set.of()));
  }
}
