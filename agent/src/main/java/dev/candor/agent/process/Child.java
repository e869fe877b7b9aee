package dev.candor.agent.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.candor.agent.kernel.Libc;
import dev.candor.agent.kernel.Terminal;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A process that has started and is not yet reaped. Until it is, dead or alive, it holds the number
 * of its group and session, so no signal to those can reach a stranger.
 *
 * @param report where the {@link StartScript} says how far it got
 */
public record Child(Leader leader, int pidfd, Pipe stdout, Pipe stderr, Pipe report) {
  private static final long RUSAGE_LONGS = 18;

  /**
   * Touches no path of the user's, so it cannot hang on one.
   *
   * @param entrances the files by which the child enters its cgroups
   * @param guard hears the child's id before it does anything of the user's. If this process dies
   *     first, it never does
   */
  public static Child start(
      Command command,
      List<Path> entrances,
      @Nullable OutputFile file,
      Wiring wiring,
      IntConsumer guard)
      throws LaunchFailure {
    List<Pipe> pipes = new ArrayList<>();
    try (Gate gate = Gate.shut()) {
      StartScript script = new StartScript(command, entrances, file);
      while (pipes.size() < 3) {
        pipes.add(Pipe.open());
      }
      Child child = start(command, script, wiring, gate, pipes.get(0), pipes.get(1), pipes.get(2));
      guard.accept(child.pid());
      gate.open();
      return child;
    } catch (LaunchFailure e) {
      pipes.forEach(Pipe::close);
      throw e;
    } finally {
      pipes.forEach(Pipe::closeWritingEnd);
      if (wiring instanceof Wiring.Piped(Pipe stdin)) {
        stdin.close();
      }
    }
  }

  private static Child start(
      Command command,
      StartScript script,
      Wiring wiring,
      Gate gate,
      Pipe stdout,
      Pipe stderr,
      Pipe report)
      throws LaunchFailure {
    Account account = command.account();
    if (account != null) {
      stdout.give(account);
      stderr.give(account);
      switch (wiring) {
        case Wiring.Silent() -> {}
        case Wiring.Piped(Pipe stdin) -> stdin.give(account);
        case Wiring.OnTerminal(Terminal terminal) -> terminal.give(account.uid());
      }
    }
    int pid;
    try (Spawn spawn = new Spawn(wiring, gate, stdout, stderr, report)) {
      pid = spawn.run(StartScript.SHELL, script.arguments(), script.environment());
    }
    if (pid < 0) {
      throw LaunchFailure.of("run", command.program(), Libc.describe(-pid));
    }
    int pidfd = Libc.pidfd(pid);
    if (pidfd < 0) {
      Signal.KILL.sendToGroup(pid);
      Libc.WAIT4.require(pid, 0, 0, 0);
      throw new LaunchFailure("the node cannot watch another process: " + Libc.describe(-pidfd));
    }
    return new Child(ProcessTable.leader(pid), pidfd, stdout, stderr, report);
  }

  public int pid() {
    return leader.pid();
  }

  public boolean hasExited() {
    return Libc.isReadable(pidfd);
  }

  public void killGroup() {
    Signal.KILL.sendToGroup(pid());
  }

  public void signalGroup(int signal) {
    Libc.KILL.call(-pid(), signal);
  }

  /** Call it once, when all of it is written. */
  public StartReport takeReport() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(Long.BYTES);
      report.read(text.asSlice(0, Long.BYTES - 1));
      return new StartReport(text.getString(0));
    } finally {
      report.close();
    }
  }

  /** Call it once, after the exit. */
  public Exit reap() {
    Libc.CLOSE.call(pidfd);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment status = arena.allocate(JAVA_INT);
      MemorySegment usage = arena.allocate(JAVA_LONG, RUSAGE_LONGS);
      Libc.WAIT4.require(pid(), status.address(), 0, usage.address());
      long[] times = usage.toArray(JAVA_LONG);
      double cpuSeconds = ((times[0] + times[2]) * 1_000_000 + times[1] + times[3]) / 1e6;
      int bits = status.get(JAVA_INT, 0);
      int signal = bits & 0x7f;
      return signal == 0
          ? new Exit((bits >> 8) & 0xff, null, cpuSeconds)
          : new Exit(null, signal, cpuSeconds);
    }
  }
}
