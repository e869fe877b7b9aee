package dev.candor.agent.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One call of {@code posix_spawn}. The child leads a new session, has default signals, reads
 * nothing, appends to its two files, and inherits no descriptor.
 */
final class Spawn implements AutoCloseable {
  /** Where a child that was given {@link #reportingTo} a descriptor finds it. */
  static final int REPORT_DESCRIPTOR = 3;

  private static final int O_RDONLY = 0;
  private static final int O_WRONLY_APPEND = 0x401;
  private static final int SETSID_SETSIGMASK_SETSIGDEF = 0x80 | 0x08 | 0x04;
  private static final long SIGSET_BYTES = 128;
  private static final long MORE_THAN_EITHER_STRUCTURE = 512;
  private static final long RUSAGE_LONGS = 18;

  private final Arena arena = Arena.ofConfined();
  private final long actions = arena.allocate(MORE_THAN_EITHER_STRUCTURE, Long.BYTES).address();
  private final long attributes = arena.allocate(MORE_THAN_EITHER_STRUCTURE, Long.BYTES).address();
  private int firstUnused = REPORT_DESCRIPTOR;

  Spawn(Command command, String folder) {
    Libc.POSIX_SPAWNATTR_INIT.call(attributes);
    Libc.POSIX_SPAWNATTR_SETFLAGS.call(attributes, SETSID_SETSIGMASK_SETSIGDEF);
    Libc.POSIX_SPAWNATTR_SETSIGMASK.call(
        attributes, arena.allocate(SIGSET_BYTES, Long.BYTES).address());
    // Not sigfillset, which leaves out glibc's own two signals: the child would ignore those.
    Libc.POSIX_SPAWNATTR_SETSIGDEFAULT.call(
        attributes, arena.allocate(SIGSET_BYTES, Long.BYTES).fill((byte) -1).address());
    Libc.POSIX_SPAWN_FILE_ACTIONS_INIT.call(actions);
    open(0, "/dev/null", O_RDONLY);
    open(1, command.stdout().toString(), O_WRONLY_APPEND);
    open(2, command.stderr().toString(), O_WRONLY_APPEND);
    Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCHDIR_NP.call(actions, Libc.pointer(arena, folder));
  }

  private void open(int descriptor, String path, int flags) {
    Libc.POSIX_SPAWN_FILE_ACTIONS_ADDOPEN.call(
        actions, descriptor, Libc.pointer(arena, path), flags, 0);
  }

  void reportingTo(int descriptor) {
    Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2.call(actions, descriptor, REPORT_DESCRIPTOR);
    firstUnused = REPORT_DESCRIPTOR + 1;
  }

  /** Returns the child's id once the program is loaded, or minus errno. */
  int run(String program, List<String> arguments, Map<String, String> environment) {
    Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCLOSEFROM_NP.call(actions, firstUnused);
    List<String> variables = new ArrayList<>();
    environment.forEach((name, value) -> variables.add(name + "=" + value));
    MemorySegment pid = arena.allocate(JAVA_INT);
    int error =
        Libc.POSIX_SPAWN.call(
            pid.address(),
            Libc.pointer(arena, program),
            actions,
            attributes,
            Libc.pointer(arena, arguments),
            Libc.pointer(arena, variables));
    return error == 0 ? pid.get(JAVA_INT, 0) : -error;
  }

  /** Takes hold of a child, or kills it if it cannot be watched. */
  static Child adopt(int pid, String folder) throws LaunchFailure {
    int pidfd = Libc.pidfd(pid);
    if (pidfd < 0) {
      killAndReap(pid);
      throw new LaunchFailure("the agent cannot watch another process: " + Libc.describe(-pidfd));
    }
    return new Child(ProcessTable.leader(pid), pidfd, folder);
  }

  /** Kills the group while its leader, dead or alive, still keeps the number from being reused. */
  static Exit killAndReap(int pid) {
    Libc.KILL.call(-pid, Libc.SIGKILL);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment status = arena.allocate(JAVA_INT);
      MemorySegment usage = arena.allocate(JAVA_LONG, RUSAGE_LONGS);
      Libc.WAIT4.require(pid, status.address(), 0, usage.address());
      long[] times = usage.toArray(JAVA_LONG);
      double cpuSeconds = ((times[0] + times[2]) * 1_000_000 + times[1] + times[3]) / 1e6;
      int bits = status.get(JAVA_INT, 0);
      int signal = bits & 0x7f;
      return signal == 0
          ? new Exit((bits >> 8) & 0xff, null, cpuSeconds)
          : new Exit(null, signal, cpuSeconds);
    }
  }

  @Override
  public void close() {
    Libc.POSIX_SPAWN_FILE_ACTIONS_DESTROY.call(actions);
    arena.close();
  }
}
