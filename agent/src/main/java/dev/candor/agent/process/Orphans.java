package dev.candor.agent.process;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** The processes that an earlier agent left behind when it was killed. */
public final class Orphans {
  private static final Duration LONGEST_DEATH = Duration.ofSeconds(5);

  private Orphans() {}

  public static boolean hasRebootedSince(Leader leader) {
    return !ProcessTable.isOfThisBoot(leader);
  }

  /**
   * Kills groups, and waits for them to be gone.
   *
   * @param leaders any that is still the same process identifies its group
   * @param marks NAME=VALUE that only these tasks had, which finds a group whose leader has exited
   *     or was never recorded
   */
  public static void kill(List<Leader> leaders, Set<String> marks) {
    Set<Integer> groups = new HashSet<>(ProcessTable.groupsWith(marks));
    leaders.stream()
        .filter(leader -> ProcessTable.leader(leader.pid()).equals(leader))
        .forEach(leader -> groups.add(leader.pid()));
    groups.remove(Libc.GETPGID.call(0));
    groups.forEach(group -> Libc.KILL.call(-group, Libc.SIGKILL));
    Instant deadline = Instant.now().plus(LONGEST_DEATH);
    while (!ProcessTable.inhabited(groups).isEmpty() && Instant.now().isBefore(deadline)) {
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
  }
}
