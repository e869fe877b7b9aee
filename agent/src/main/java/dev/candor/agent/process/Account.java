package dev.candor.agent.process;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.candor.agent.kernel.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** A login on this machine, as its name service knows it. */
public record Account(String name, int uid, int gid, String home, String shell) {
  private static final long PASSWD_BYTES = 48;
  private static final long TEXT_BYTES = 16_384;

  public static Optional<Account> named(String name) {
    try (Arena arena = Arena.ofConfined()) {
      return find(Libc.GETPWNAM_R, Libc.pointer(arena, name));
    }
  }

  /** The agent's own. In a container its number may have no name. */
  public static Account current() {
    int uid = Libc.GETEUID.call();
    return find(Libc.GETPWUID_R, uid)
        .orElseGet(() -> new Account(Integer.toUnsignedString(uid), uid, uid, "/", "/bin/sh"));
  }

  public boolean isRoot() {
    return uid == 0;
  }

  private static Optional<Account> find(Libc function, long key) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment passwd = arena.allocate(PASSWD_BYTES, Long.BYTES);
      MemorySegment found = arena.allocate(JAVA_LONG);
      function.call(
          key, passwd.address(), arena.allocate(TEXT_BYTES).address(), TEXT_BYTES, found.address());
      if (found.get(JAVA_LONG, 0) == 0) {
        return Optional.empty();
      }
      return Optional.of(
          new Account(
              Libc.string(passwd.get(JAVA_LONG, 0)),
              passwd.get(JAVA_INT, 16),
              passwd.get(JAVA_INT, 20),
              Libc.string(passwd.get(JAVA_LONG, 32)),
              Libc.string(passwd.get(JAVA_LONG, 40))));
    }
  }
}
