package dev.candor.agent.hook;

import dev.candor.agent.gpu.Gpus;

/** Shows a task its own GPUs, and no others. */
record DevicesHook(Gpus gpus) implements Hook {
  @Override
  public void prepare(Plan plan) {
    describe(plan);
  }

  @Override
  public void describe(Plan plan) {
    plan.deviceVariables.putAll(gpus.variables(plan.launch.devices()));
  }
}
