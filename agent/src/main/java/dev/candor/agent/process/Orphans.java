package dev.candor.agent.process;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The processes that a keeper left behind when it was killed. */
public final class Orphans {
  private final Set<Integer> sessions = new HashSet<>();

  /**
   * Finds their sessions.
   *
   * @param leaders any that is still the same process identifies its session
   * @param marks NAME=VALUE that only these tasks had, which finds a session whose leader has
   *     exited or was never recorded
   */
  public Orphans(List<Leader> leaders, Set<String> marks) {
    ProcessTable.pids().stream()
        .filter(pid -> ProcessTable.hasAny(pid, marks))
        .forEach(pid -> sessions.add(Libc.GETSID.call(pid)));
    leaders.stream()
        .filter(leader -> ProcessTable.leader(leader.pid()).equals(leader))
        .forEach(leader -> sessions.add(leader.pid()));
    sessions.removeIf(session -> session <= 1 || session == Libc.GETSID.call(0));
  }

  /** Returns whether any was still alive. */
  public boolean kill() {
    List<Integer> living =
        ProcessTable.pids().stream()
            .filter(pid -> sessions.contains(Libc.GETSID.call(pid)) && ProcessTable.isAlive(pid))
            .toList();
    living.forEach(Signal.KILL::send);
    return !living.isEmpty();
  }
}
