package dev.candor.agent.hook;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.container.ContainerTask;
import dev.candor.agent.container.Containers;
import dev.candor.agent.container.Ending.NeverStarted;
import dev.candor.agent.container.Ending.Ran;
import dev.candor.agent.cores.CpuList;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.gpu.Gpus;
import dev.candor.agent.keeper.Ending;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import java.io.IOException;

/** Puts a runtime's client in the place of a task that names an image. */
record ContainerHook(Containers containers, Gpus gpus, long processes) implements Hook {
  @Override
  public void prepare(Plan plan) throws LaunchFailure, IOException {
    if (plan.launch.image() != null) {
      plan.client =
          containers.prepare(
              new ContainerTask(
                  plan.launch,
                  plan.account,
                  plan.jobVariables,
                  plan.folder,
                  requireNonNull(plan.scratch).folder(),
                  gpus.ids(plan.launch.devices()),
                  !plan.cgroup.folders().isEmpty(),
                  plan.cgroup.cpuset().isPresent() ? "" : CpuList.format(plan.cores),
                  plan.memoryLimit,
                  processes,
                  plan.takesStdin()));
    }
  }

  @Override
  public Outcome conclude(Entry.Accepted attempt, Ending ending, Outcome outcome) {
    if (!attempt.container()
        || ending.cause() != null
        || outcome.termination() == Termination.OUT_OF_MEMORY) {
      return outcome;
    }
    return switch (containers.ending(attempt.id(), ending.stderrTail())) {
      case Ran ran when ran.outOfMemory() ->
          Outcomes.outOfMemory(outcome, attempt, ending.counters(), attempt.memoryBytes() > 0);
      case Ran _, NeverStarted _ when outcome.signal() != null -> outcome;
      case NeverStarted(String message) -> Outcome.of(Termination.LAUNCH_FAILED, message);
      case Ran ran ->
          ran.exitCode() == null
              ? outcome
              : new Outcome(
                  ran.exitCode() == 0 ? Termination.SUCCEEDED : Termination.FAILED,
                  ran.exitCode(),
                  null,
                  ran.message(),
                  outcome.usage(),
                  null);
    };
  }

  @Override
  public void release(AttemptId id, Cgroup cgroup) {
    containers.cleanUp(id);
  }
}
