package dev.candor.agent.process;

import dev.candor.agent.kernel.Libc;
import java.util.List;
import java.util.Set;

/** The signals that the keeper sends. */
public enum Signal {
  HUP(1),
  KILL(9),
  TERM(15),
  CONT(18),
  STOP(19);

  /** HUP, INT, QUIT, ABRT, KILL, TERM, CONT, STOP and TSTP. */
  private static final Set<Integer> FOR_ALL = Set.of(1, 2, 3, 6, 9, 15, 18, 19, 20);

  private final int number;

  Signal(int number) {
    this.number = number;
  }

  /** A cgroup lists a process of another namespace as 0, which here would mean our own group. */
  public void send(int pid) {
    send(number, pid);
  }

  public static void send(int number, int pid) {
    if (pid > 1) {
      Libc.KILL.call(pid, number);
    }
  }

  /**
   * Sends a user's signal. One that is meant to end or halt a program goes to all. Any other goes
   * only to those that handle it, if there are any, since it would kill the shell above them.
   */
  public static void deliver(int number, List<Integer> pids) {
    List<Integer> handlers =
        FOR_ALL.contains(number)
            ? List.of()
            : pids.stream().filter(pid -> ProcessTable.handles(pid, number)).toList();
    (handlers.isEmpty() ? pids : handlers).forEach(pid -> send(number, pid));
  }

  void sendToGroup(int leader) {
    Libc.KILL.call(-leader, number);
  }
}
