package dev.candor.agent.hook;

import dev.candor.agent.gpu.Gpus;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.model.text.FileErrors;
import java.io.IOException;

/** Shows a task its own GPUs, and keeps it from opening the others. */
record DevicesHook(Gpus gpus) implements Hook {
  @Override
  public void prepare(Plan plan) throws LaunchFailure {
    try {
      plan.cgroup.deny(gpus.foreignTo(plan.launch.devices()));
    } catch (IOException e) {
      throw new LaunchFailure(
          "the node cannot restrict the task to its own GPUs: " + FileErrors.describe(e));
    }
    describe(plan);
  }

  @Override
  public void describe(Plan plan) {
    plan.deviceVariables.putAll(gpus.variables(plan.launch.devices(), plan.cgroup.fencesDevices()));
  }
}
