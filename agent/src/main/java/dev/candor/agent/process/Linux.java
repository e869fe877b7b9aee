package dev.candor.agent.process;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.candor.agent.kernel.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Set;

/** What the agent and the keeper ask of the kernel on their own behalf. */
public final class Linux {
  private static final int SIGCHLD = 17;
  private static final int SIG_DFL = 0;
  private static final int PR_SET_CHILD_SUBREAPER = 36;
  private static final int CLOCK_BOOTTIME = 7;
  private static final int WNOHANG = 1;
  private static final int O_PATH = 0x200000;
  private static final int AT_FDCWD = -100;
  private static final int F_OK = 0;
  private static final int AT_SYMLINK_NOFOLLOW = 0x100;

  private Linux() {}

  /** Work with a path. */
  public interface PathUser {
    void use(Path path) throws IOException;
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

  /** Leaves the terminal's signals behind, and inherits the orphans of all descendants. */
  public static void becomeKeeper() {
    Libc.SETSID.call();
    // Were SIGCHLD ignored by inheritance, the kernel would throw each exit status away.
    Libc.SIGNAL.call(SIGCHLD, SIG_DFL);
    Libc.PRCTL.require(PR_SET_CHILD_SUBREAPER, 1);
  }

  /** A dead orphan counts against its task's cap on processes until this is done. */
  public static void reapOrphans() {
    ProcessTable.adopted().forEach(pid -> Libc.WAIT4.call(pid, 0, WNOHANG, 0));
  }

  /** The same in every process, never set back, and running while the machine is suspended. */
  public static long millisSinceBoot() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment time = arena.allocate(JAVA_LONG, 2);
      Libc.CLOCK_GETTIME.require(CLOCK_BOOTTIME, time.address());
      return time.getAtIndex(JAVA_LONG, 0) * 1_000 + time.getAtIndex(JAVA_LONG, 1) / 1_000_000;
    }
  }

  /** Follows no link at the end. Java's own answer to that costs an exception if it is no. */
  public static boolean exists(Path path) {
    try (Arena arena = Arena.ofConfined()) {
      return Libc.FACCESSAT.call(
              AT_FDCWD, Libc.pointer(arena, path.toString()), F_OK, AT_SYMLINK_NOFOLLOW)
          == 0;
    }
  }

  /** Lends a short name for a folder, since the path of a Unix socket must fit 108 bytes. */
  public static void withShortPath(Path folder, PathUser user) throws IOException {
    int descriptor;
    try (Arena arena = Arena.ofConfined()) {
      descriptor = Libc.OPEN.call(Libc.pointer(arena, folder.toString()), O_PATH | Libc.O_CLOEXEC);
    }
    if (descriptor < 0) {
      throw new IOException(folder + ": " + Libc.describe(-descriptor));
    }
    try {
      user.use(Path.of("/proc/self/fd/" + descriptor));
    } finally {
      Libc.CLOSE.call(descriptor);
    }
  }
}
