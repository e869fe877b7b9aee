package dev.candor.agent.kernel;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The C functions that the agent calls, on Linux with glibc 2.34 or later.
 *
 * <p>Both amd64 and arm64 pass the first six integers or pointers in 64-bit registers, and a
 * function ignores those it does not take. So one handle serves them all, and is linked just once.
 */
public enum Libc {
  ACCESS,
  CLOCK_GETTIME,
  CLOSE,
  EPOLL_CREATE1,
  EPOLL_CTL,
  EPOLL_WAIT,
  FACCESSAT,
  CHOWN,
  FCHOWN,
  FCNTL,
  GETEUID,
  GETPWNAM_R,
  GETPWUID_R,
  GETRLIMIT,
  GETSID,
  IOCTL,
  KILL,
  OPEN,
  PIPE2,
  POLL,
  POSIX_SPAWN,
  POSIX_SPAWN_FILE_ACTIONS_ADDCHDIR_NP,
  POSIX_SPAWN_FILE_ACTIONS_ADDCLOSEFROM_NP,
  POSIX_SPAWN_FILE_ACTIONS_ADDDUP2,
  POSIX_SPAWN_FILE_ACTIONS_ADDOPEN,
  POSIX_SPAWN_FILE_ACTIONS_DESTROY,
  POSIX_SPAWN_FILE_ACTIONS_INIT,
  POSIX_SPAWNATTR_INIT,
  POSIX_SPAWNATTR_SETFLAGS,
  POSIX_SPAWNATTR_SETSIGDEFAULT,
  POSIX_SPAWNATTR_SETSIGMASK,
  PRCTL,
  PTRACE,
  PTSNAME_R,
  READ,
  SETSID,
  SIGABBREV_NP,
  SIGNAL,
  STRERRORDESC_NP,
  SYSCALL,
  UNLOCKPT,
  WAIT4,
  WAITID,
  WRITE;

  public static final int ENOENT = 2;
  public static final int O_CLOEXEC = 0x80000;

  private static final int EINTR = 4;
  private static final short POLLIN = 1;
  private static final long SYS_PIDFD_OPEN = 434;
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
              Linker.Option.captureCallState("errno"));
  private static final ThreadLocal<MemorySegment> ERRNO =
      ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(Linker.Option.captureStateLayout()));

  /** 0 where the C library lacks the function. */
  private final long address =
      Linker.nativeLinker()
          .defaultLookup()
          .find(name().toLowerCase(Locale.ROOT))
          .map(MemorySegment::address)
          .orElse(0L);

  public static boolean isComplete() {
    return Arrays.stream(values()).allMatch(function -> function.address != 0);
  }

  /**
   * The function's {@code int} result, with minus errno in place of -1. Interrupted, it retries.
   */
  public int call(long... arguments) {
    MemorySegment errno = ERRNO.get();
    while (true) {
      int result = (int) invoke(errno, arguments);
      if (result != -1) {
        return result;
      }
      if (errno.get(JAVA_INT, 0) != EINTR) {
        return -errno.get(JAVA_INT, 0);
      }
    }
  }

  /** For a call that fails only through a bug, or when the kernel is out of memory. */
  public int require(long... arguments) {
    int result = call(arguments);
    if (result < 0) {
      throw new IllegalStateException(this + ": " + describe(-result));
    }
    return result;
  }

  /** For a function that returns a constant string. */
  public Optional<String> text(long argument) {
    long pointer = invoke(ERRNO.get(), argument);
    return pointer == 0 ? Optional.empty() : Optional.of(string(pointer));
  }

  private long invoke(MemorySegment errno, long... arguments) {
    long[] all = Arrays.copyOf(arguments, 6);
    try {
      return (long)
          CALL.invokeExact(
              MemorySegment.ofAddress(address),
              errno,
              all[0],
              all[1],
              all[2],
              all[3],
              all[4],
              all[5]);
    } catch (Throwable e) {
      throw new IllegalStateException("cannot call " + this, e);
    }
  }

  /** "no such file or directory". */
  public static String describe(int errno) {
    return STRERRORDESC_NP.text(errno).orElse("error " + errno).toLowerCase(Locale.ROOT);
  }

  /** A descriptor that becomes readable when the process has exited. */
  public static int pidfd(long pid) {
    return SYSCALL.call(SYS_PIDFD_OPEN, pid, 0);
  }

  public static boolean isReadable(int descriptor) {
    try (Arena arena = Arena.ofConfined()) {
      return POLL.require(arena.allocateFrom(JAVA_INT, descriptor, POLLIN).address(), 1, 0) > 0;
    }
  }

  public static String string(long pointer) {
    return MemorySegment.ofAddress(pointer).reinterpret(Integer.MAX_VALUE).getString(0);
  }

  /** A C string, in UTF-8 whatever the locale. */
  public static long pointer(Arena arena, String text) {
    return arena.allocateFrom(text).address();
  }

  /** An array of C strings that ends with a null. */
  public static long pointer(Arena arena, List<String> texts) {
    MemorySegment array = arena.allocate(ADDRESS, texts.size() + 1L);
    for (int i = 0; i < texts.size(); i++) {
      array.setAtIndex(ADDRESS, i, arena.allocateFrom(texts.get(i)));
    }
    return array.address();
  }
}
