package dev.candor.agent.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.candor.agent.kernel.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.CompletableFuture;

/**
 * Keeps the news of a process's death from its parent. A container's runtime kills all that is left
 * as soon as it hears that the first process has ended, which would cut the others' grace short.
 * The kernel tells a tracer first, and the parent only when the tracer has gone.
 */
public final class ExitHold {
  private static final int PTRACE_CONT = 7;
  private static final int PTRACE_SEIZE = 0x4206;
  private static final int PTRACE_LISTEN = 0x4208;
  private static final int P_PID = 1;
  private static final int WEXITED = 4;
  private static final int WSTOPPED = 2;
  private static final int WNOWAIT = 0x1000000;
  private static final int WALL = 0x40000000;
  private static final int CLD_TRAPPED = 4;
  private static final int SIGTRAP = 5;

  // In a siginfo_t, counted in ints.
  private static final int INFO_INTS = 32;
  private static final int INFO_CODE = 2;
  private static final int INFO_STATUS = 6;

  private final CompletableFuture<Boolean> released = new CompletableFuture<>();

  /** It holds nothing where the kernel does not let this account trace the process. */
  public ExitHold(int pid) {
    CompletableFuture<Boolean> seized = new CompletableFuture<>();
    // To the kernel a tracer is one thread, whose end lets go.
    Thread.ofPlatform()
        .name("keeper-exit-hold")
        .daemon()
        .start(
            () -> {
              seized.complete(Libc.PTRACE.call(PTRACE_SEIZE, pid, 0, 0) == 0);
              if (seized.join()) {
                passSignalsOn(pid);
                released.join();
              }
            });
    seized.join();
  }

  /** A traced process waits at each signal for its tracer's word. Returns when it has died. */
  private static void passSignalsOn(int pid) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment info = arena.allocate(JAVA_INT, INFO_INTS);
      while (Libc.WAITID.call(P_PID, pid, info.address(), WEXITED | WSTOPPED | WNOWAIT | WALL) == 0
          && info.getAtIndex(JAVA_INT, INFO_CODE) == CLD_TRAPPED) {
        int status = info.getAtIndex(JAVA_INT, INFO_STATUS);
        int signal = status & 0xff;
        if (status == signal) {
          Libc.PTRACE.call(PTRACE_CONT, pid, 0, signal);
        } else {
          // Job control: it has been continued, which shows as SIGTRAP, or is to stay stopped.
          Libc.PTRACE.call(signal == SIGTRAP ? PTRACE_CONT : PTRACE_LISTEN, pid, 0, 0);
        }
      }
    }
  }

  /** The parent hears of the death now, or when it comes. */
  public void release() {
    released.complete(true);
  }
}
