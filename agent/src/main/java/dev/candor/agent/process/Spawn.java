package dev.candor.agent.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.candor.agent.kernel.Libc;
import dev.candor.agent.kernel.Terminal;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One call of {@code posix_spawn}. The child leads a new session, has default signals, is wired as
 * it is told, and inherits no other descriptor.
 */
final class Spawn implements AutoCloseable {
  static final int REPORT_DESCRIPTOR = 3;
  static final int GATE_DESCRIPTOR = 4;

  private static final int O_RDONLY = 0;
  private static final int O_RDWR = 2;
  private static final int SETSID_SETSIGMASK_SETSIGDEF = 0x80 | 0x08 | 0x04;
  private static final long SIGSET_BYTES = 128;
  private static final long MORE_THAN_EITHER_STRUCTURE = 512;

  private final Arena arena = Arena.ofConfined();
  private final long actions = arena.allocate(MORE_THAN_EITHER_STRUCTURE, Long.BYTES).address();
  private final long attributes = arena.allocate(MORE_THAN_EITHER_STRUCTURE, Long.BYTES).address();

  Spawn(Wiring wiring, Gate gate, Pipe stdout, Pipe stderr, Pipe report) {
    Libc.POSIX_SPAWNATTR_INIT.call(attributes);
    Libc.POSIX_SPAWNATTR_SETFLAGS.call(attributes, SETSID_SETSIGMASK_SETSIGDEF);
    Libc.POSIX_SPAWNATTR_SETSIGMASK.call(
        attributes, arena.allocate(SIGSET_BYTES, Long.BYTES).address());
    // Not sigfillset, which leaves out glibc's own two signals: the child would ignore those.
    Libc.POSIX_SPAWNATTR_SETSIGDEFAULT.call(
        attributes, arena.allocate(SIGSET_BYTES, Long.BYTES).fill((byte) -1).address());
    Libc.POSIX_SPAWN_FILE_ACTIONS_INIT.call(actions);
    switch (wiring) {
      case Wiring.Silent() ->
          Libc.POSIX_SPAWN_FILE_ACTIONS_ADDOPEN.call(
              actions, 0, Libc.pointer(arena, "/dev/null"), O_RDONLY, 0);
      case Wiring.Piped(Pipe stdin) ->
          Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2.call(actions, stdin.readingEnd(), 0);
      // The first terminal that the leader of a session opens comes to control that.
      case Wiring.OnTerminal(Terminal terminal) ->
          Libc.POSIX_SPAWN_FILE_ACTIONS_ADDOPEN.call(
              actions, 0, Libc.pointer(arena, terminal.path()), O_RDWR, 0);
    }
    boolean terminal = wiring instanceof Wiring.OnTerminal;
    Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2.call(actions, terminal ? 0 : stdout.writingEnd(), 1);
    Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2.call(actions, terminal ? 0 : stderr.writingEnd(), 2);
    Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2.call(actions, report.writingEnd(), REPORT_DESCRIPTOR);
    Libc.POSIX_SPAWN_FILE_ACTIONS_ADDDUP2.call(actions, gate.pipe().readingEnd(), GATE_DESCRIPTOR);
    Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCHDIR_NP.call(actions, Libc.pointer(arena, "/"));
  }

  /** Returns the child's id once the program is loaded, or minus errno. */
  int run(String program, List<String> arguments, Map<String, String> environment) {
    Libc.POSIX_SPAWN_FILE_ACTIONS_ADDCLOSEFROM_NP.call(actions, GATE_DESCRIPTOR + 1);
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

  @Override
  public void close() {
    Libc.POSIX_SPAWN_FILE_ACTIONS_DESTROY.call(actions);
    arena.close();
  }
}
