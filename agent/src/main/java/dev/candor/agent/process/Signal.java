package dev.candor.agent.process;

/** The signals that the keeper sends. */
public enum Signal {
  KILL(9),
  TERM(15),
  CONT(18),
  STOP(19);

  private final int number;

  Signal(int number) {
    this.number = number;
  }

  /** A cgroup lists a process of another namespace as 0, which here would mean our own group. */
  public void send(int pid) {
    if (pid > 1) {
      Libc.KILL.call(pid, number);
    }
  }

  void sendToGroup(int leader) {
    Libc.KILL.call(-leader, number);
  }
}
