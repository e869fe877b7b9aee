package dev.candor.agent.process;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.candor.agent.kernel.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The umask and the soft limits that a process is to start with. It has the keeper's for the rest.
 *
 * @param umask in octal
 * @param soft by prlimit's names, in the kernel's units; -1 is unlimited
 */
public record Limits(@Nullable String umask, SortedMap<String, Long> soft) {
  public static final Limits NONE = new Limits(null, new TreeMap<>());

  /** With the kernel's number for it, and the flag and the unit of ulimit. */
  private enum Resource {
    CPU(0, "t", 1),
    FSIZE(1, "f", 512),
    DATA(2, "d", 1024),
    STACK(3, "s", 1024),
    CORE(4, "c", 512),
    RSS(5, "m", 1024),
    NPROC(6, "u", 1),
    NOFILE(7, "n", 1),
    MEMLOCK(8, "l", 1024),
    AS(9, "v", 1024);

    private final int number;
    private final String flag;
    private final long unit;

    Resource(int number, String flag, long unit) {
      this.number = number;
      this.flag = flag;
      this.unit = unit;
    }

    String command(long limit) {
      String value = limit == -1 ? "unlimited" : Long.toString(limit / unit);
      String command = "ulimit -S -" + flag + " " + value;
      // For this limit bash takes -u, and dash -p.
      return this == NPROC ? command + " 2>/dev/null || ulimit -S -p " + value : command;
    }
  }

  /** The shell's commands for it. No limit goes past this process's hard one. */
  String script() {
    StringBuilder script = new StringBuilder();
    if (umask != null) {
      script
          .append("umask 0")
          .append(Integer.toOctalString(Integer.parseInt(umask, 8)))
          .append('\n');
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment own = arena.allocate(JAVA_LONG, 2);
      soft.forEach(
          (name, wanted) -> {
            Resource resource = Resource.valueOf(name.toUpperCase(Locale.ROOT));
            Libc.GETRLIMIT.require(resource.number, own.address());
            long hard = own.getAtIndex(JAVA_LONG, 1);
            long limit = Long.compareUnsigned(wanted, hard) < 0 ? wanted : hard;
            if (limit != own.getAtIndex(JAVA_LONG, 0)) {
              script.append(resource.command(limit)).append('\n');
            }
          });
    }
    return script.toString();
  }
}
