package dev.candor.agent.hook;

import dev.candor.agent.cgroup.Cgroup;
import dev.candor.agent.cgroup.Counters;
import dev.candor.agent.disk.Entry;
import dev.candor.agent.keeper.Ending;
import dev.candor.agent.process.LaunchFailure;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.FileErrors;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Holds an attempt to its request, and takes the kernel's word for what that did to it. */
record CgroupHook(Cgroup root, long unaskedMemory, long processes) implements Hook {
  private static final int REMOVAL_TRIES = 500;
  private static final Duration BETWEEN_TRIES = Duration.ofMillis(10);

  @Override
  public void prepare(Plan plan) throws LaunchFailure {
    Resources request = plan.launch.resources();
    plan.memoryLimit =
        request.get(Resources.MEMORY) > 0 ? request.get(Resources.MEMORY) : unaskedMemory;
    try {
      plan.cgroup.create(plan.memoryLimit, request.get(Resources.CPU), processes);
    } catch (IOException e) {
      throw new LaunchFailure("the node cannot make the task's cgroup: " + FileErrors.describe(e));
    }
  }

  @Override
  public Outcome conclude(Entry.Accepted attempt, Ending ending, Outcome outcome) {
    Counters counters = ending.counters();
    if (ending.cause() != null) {
      return outcome;
    }
    if (counters.memoryKills() > 0) {
      return Outcomes.outOfMemory(outcome, attempt, counters, counters.reachedMemoryLimit());
    }
    return counters.refusedForks() == 0 || outcome.termination() == Termination.SUCCEEDED
        ? outcome
        : Outcomes.reworded(
            outcome,
            outcome.termination(),
            outcome.message() + ", after it had reached the node's cap on processes");
  }

  /** A process leaves the list of members a moment before it leaves the cgroup. */
  @Override
  public void release(AttemptId id, Cgroup cgroup) throws IOException {
    for (int tries = 1; !tryToRemove(cgroup, tries == REMOVAL_TRIES); tries++) {
      cgroup.kill();
      LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
    }
    // An earlier agent may have been started in another cgroup than this one.
    cgroup.parent().folders().values().stream()
        .filter(folder -> !root.folders().containsValue(folder))
        .forEach(folder -> folder.toFile().delete());
  }

  private static boolean tryToRemove(Cgroup cgroup, boolean last) throws IOException {
    try {
      cgroup.remove();
      return true;
    } catch (IOException busy) {
      if (last) {
        throw busy;
      }
      return false;
    }
  }
}
