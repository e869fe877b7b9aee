package dev.candor.agent.process;

import static java.util.Objects.requireNonNull;

import dev.candor.agent.loop.Loop;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The parent of the tasks: it starts each as a process group, stops it, and tells how it ended. All
 * but {@link #start} runs on the loop.
 *
 * <p>A leader is reaped only after the last signal to its group. Until then it holds the group's
 * number, so no signal can reach a stranger.
 */
public final class Supervisor implements AutoCloseable {
  private static final int SIGTERM = 15;
  private static final int SIGCHLD = 17;
  private static final int SIGCONT = 18;
  private static final int SIG_DFL = 0;
  private static final long SWEEP_MILLIS = 25;

  /** A killed process that is stuck in the kernel must not hold back the result for ever. */
  private static final long LONGEST_DEATH_MILLIS = 5_000;

  private final Loop loop;
  private final ExitWatcher watcher;
  private final Map<Integer, Group> groups = new HashMap<>();

  /** The groups that have outlived their leaders, and what to do once each is empty. */
  private final Map<Group, Runnable> emptying = new LinkedHashMap<>();

  private boolean sweepIsDue;

  private static final class Group {
    final Child child;
    final Consumer<Exit> onEnd;
    final List<Loop.Timer> timers = new ArrayList<>();
    boolean stopping;
    boolean killed;

    Group(Child child, Consumer<Exit> onEnd) {
      this.child = child;
      this.onEnd = onEnd;
    }
  }

  public Supervisor(Loop loop) {
    this.loop = loop;
    // Were SIGCHLD ignored by inheritance, the kernel would throw each exit status away.
    Libc.SIGNAL.call(SIGCHLD, SIG_DFL);
    this.watcher = new ExitWatcher(pid -> loop.post(() -> leaderExited(pid)));
  }

  /** Whether this system has all that is needed. */
  public static boolean isSupported() {
    if (!System.getProperty("os.name").equals("Linux")
        || !Set.of("amd64", "aarch64").contains(System.getProperty("os.arch"))
        || !Libc.isComplete()) {
      return false;
    }
    int pidfd = Libc.pidfd(ProcessHandle.current().pid());
    return pidfd >= 0 && Libc.CLOSE.call(pidfd) == 0;
  }

  /**
   * May block on a slow file system, so call it off the loop, and then {@link #watch} the child.
   */
  public Child start(Command command) throws LaunchFailure {
    if (Stream.of(command.arguments(), command.environment().values(), command.folders())
        .flatMap(Collection::stream)
        .anyMatch(text -> text.contains("\0"))) {
      throw new LaunchFailure("a command, variable or folder cannot hold a NUL character");
    }
    Account account = command.account();
    return account == null ? DirectStart.start(command) : SwitchedStart.start(command, account);
  }

  /** Tells of the leader's exit once the rest of its group is dead too. */
  public void watch(Child child, Consumer<Exit> onEnd) {
    groups.put(child.pid(), new Group(child, onEnd));
    watcher.watch(child);
  }

  /**
   * Sends SIGTERM, and SIGKILL after the grace. A further call can only bring SIGKILL nearer.
   *
   * @return false if the leader had already exited, so that this stop is not the cause of its end
   */
  public boolean stop(Child child, long graceMillis) {
    Group group = groups.get(child.pid());
    if (group == null || !group.child.equals(child)) {
      return false;
    }
    boolean alive = !Libc.isReadable(child.pidfd(), 0);
    if (alive && !group.stopping) {
      group.stopping = true;
      if (graceMillis > 0) {
        Libc.KILL.call(-child.pid(), SIGTERM);
        Libc.KILL.call(-child.pid(), SIGCONT);
      }
    }
    group.timers.add(loop.after(graceMillis, () -> graceEnded(group)));
    return alive;
  }

  private void graceEnded(Group group) {
    if (emptying.remove(group) != null) {
      reap(group);
    } else {
      group.killed = true;
      Libc.KILL.call(-group.child.pid(), Libc.SIGKILL);
    }
  }

  private void leaderExited(int pid) {
    Group group = requireNonNull(groups.get(pid));
    if (group.stopping && !group.killed) {
      whenEmpty(group, () -> reap(group));
    } else {
      reap(group);
    }
  }

  private void reap(Group group) {
    int pid = group.child.pid();
    groups.remove(pid);
    group.timers.forEach(Loop.Timer::cancel);
    Exit exit = Spawn.killAndReap(pid);
    Libc.CLOSE.call(group.child.pidfd());
    if (Libc.KILL.call(-pid, 0) < 0) {
      group.onEnd.accept(exit);
      return;
    }
    Loop.Timer patience = loop.after(LONGEST_DEATH_MILLIS, () -> proceed(group));
    whenEmpty(
        group,
        () -> {
          patience.cancel();
          group.onEnd.accept(exit);
        });
  }

  private void whenEmpty(Group group, Runnable step) {
    emptying.put(group, step);
    sweepSoon();
  }

  private void proceed(Group group) {
    requireNonNull(emptying.remove(group)).run();
  }

  /** Nothing announces that a group is empty, so one look at /proc serves all that wait. */
  private void sweepSoon() {
    if (!sweepIsDue && !emptying.isEmpty()) {
      sweepIsDue = true;
      loop.after(SWEEP_MILLIS, this::sweep);
    }
  }

  private void sweep() {
    sweepIsDue = false;
    List<Group> waiting = List.copyOf(emptying.keySet());
    Set<Integer> inhabited =
        ProcessTable.inhabited(
            waiting.stream().map(group -> group.child.pid()).collect(Collectors.toSet()));
    waiting.stream().filter(group -> !inhabited.contains(group.child.pid())).forEach(this::proceed);
    sweepSoon();
  }

  @Override
  public void close() {
    watcher.close();
  }
}
