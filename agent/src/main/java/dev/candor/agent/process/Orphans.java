package dev.candor.agent.process;

import dev.candor.agent.kernel.Libc;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The processes that a keeper left behind when it was killed. */
public final class Orphans {
  private final Set<Integer> sessions = new HashSet<>();
  private final Set<String> marks;

  /**
   * Finds their sessions.
   *
   * @param leaders any that is still the same process identifies its session
   * @param marks NAME=VALUE that the tasks had. Anyone can copy one, so it condemns a session only
   *     if that was a task's, or is led by the marked process
   */
  public Orphans(List<Leader> leaders, Set<String> marks) {
    this.marks = marks;
    for (int pid : ProcessTable.pids()) {
      int session = Libc.GETSID.call(pid);
      if ((session == pid || leaders.stream().anyMatch(leader -> leader.pid() == session))
          && isMarked(pid)) {
        sessions.add(session);
      }
    }
    leaders.stream()
        .filter(leader -> ProcessTable.leader(leader.pid()).equals(leader))
        .forEach(leader -> sessions.add(leader.pid()));
    sessions.removeIf(session -> session <= 1 || session == Libc.GETSID.call(0));
  }

  private boolean isMarked(int pid) {
    return !marks.isEmpty() && ProcessTable.hasAny(pid, marks);
  }

  /** Returns whether any was still alive. */
  public boolean kill() {
    List<Integer> living =
        ProcessTable.pids().stream()
            .filter(pid -> sessions.contains(Libc.GETSID.call(pid)) || isMarked(pid))
            .filter(ProcessTable::isAlive)
            .toList();
    living.forEach(Signal.KILL::send);
    return !living.isEmpty();
  }
}
