package dev.candor.agent.process;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;

/**
 * Processes that SIGSTOP holds still, where no cgroup can freeze them. Parents stop first and go on
 * last, so that none sees its child stopped.
 */
public final class Stopped {
  private final SequencedSet<Integer> stopped = new LinkedHashSet<>();

  /** One that the task itself had stopped is left to the task. */
  public void add(List<Integer> members) {
    for (int pid : ProcessTable.oldestFirst(members)) {
      if (!ProcessTable.isStopped(pid)) {
        Signal.STOP.send(pid);
        stopped.add(pid);
      }
    }
  }

  public void continueAll() {
    stopped.reversed().forEach(Signal.CONT::send);
    stopped.clear();
  }
}
