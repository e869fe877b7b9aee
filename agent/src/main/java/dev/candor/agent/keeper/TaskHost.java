package dev.candor.agent.keeper;

import dev.candor.agent.process.Command;
import dev.candor.agent.process.Exit;
import dev.candor.agent.step.StepHost;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a task's steps what they need of it. */
record TaskHost(Task task, DeathWatch deathWatch) implements StepHost {
  @Override
  public Command command() {
    return task.start().command();
  }

  @Override
  public List<Path> cgroupEntrances() {
    return task.start().cgroup().entrances();
  }

  @Override
  public boolean isInContainer() {
    return task.start().container() != null;
  }

  @Override
  public boolean isReady() {
    return task.processes().haveBegun();
  }

  @Override
  public List<Integer> processes() {
    return task.processes().all();
  }

  @Override
  public void guard(int pid) {
    deathWatch.guard(pid, task.start());
  }

  @Override
  public void release(int pid) {
    deathWatch.release(pid);
  }

  @Override
  public void finish(String termination, String message, @Nullable Exit exit) {
    task.finish(new Cause(termination, message), exit);
  }
}
