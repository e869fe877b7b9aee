package dev.candor.agent.process;

import dev.candor.agent.kernel.Libc;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/**
 * The processes of a task that has no cgroup, as a subreaper can find them: every one descends from
 * the leader, or from an orphan that the subreaper has adopted.
 */
public final class ProcessTree {
  private final Leader leader;
  private final Set<String> mark;
  private final LongSupplier othersBegan;
  private Set<Leader> lastSeen = Set.of();

  /**
   * Finds nothing until it is asked.
   *
   * @param mark a NAME=VALUE that only this task was given
   * @param othersBegan when the oldest of the other tasks started, in ticks since boot
   */
  public ProcessTree(Leader leader, String mark, LongSupplier othersBegan) {
    this.leader = leader;
    this.mark = Set.of(mark);
    this.othersBegan = othersBegan;
  }

  /** Those that live. */
  public List<Integer> members() {
    List<Integer> orphans = ProcessTable.adopted();
    List<Integer> members = look(orphans);
    // A member that died under our eyes may have left children whom that look did not see.
    return members.isEmpty() && !orphans.isEmpty() ? look(ProcessTable.adopted()) : members;
  }

  private List<Integer> look(List<Integer> orphans) {
    Deque<Integer> unvisited = new ArrayDeque<>(List.of(leader.pid()));
    orphans.stream().filter(this::isOurs).forEach(unvisited::add);
    Set<Integer> members = new LinkedHashSet<>();
    for (Integer pid = unvisited.poll(); pid != null; pid = unvisited.poll()) {
      if (ProcessTable.isAlive(pid) && members.add(pid)) {
        unvisited.addAll(ProcessTable.children(pid));
      }
    }
    lastSeen = members.stream().map(ProcessTable::leader).collect(Collectors.toSet());
    return List.copyOf(members);
  }

  /** One that has shed every sign of its origin falls to the last task that could have made it. */
  private boolean isOurs(int pid) {
    Leader orphan = ProcessTable.leader(pid);
    return Libc.GETSID.call(pid) == leader.pid()
        || lastSeen.contains(orphan)
        || ProcessTable.hasAny(pid, mark)
        || orphan.startTicks() < othersBegan.getAsLong();
  }
}
