package dev.candor.agent.process;

import dev.candor.agent.kernel.Descriptor;
import dev.candor.agent.kernel.KernelFiles;
import dev.candor.agent.kernel.Libc;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** What /proc says. Any process may vanish while it is being read. */
public final class ProcessTable {
  private static final Path PROC = Path.of("/proc");
  private static final long SELF = ProcessHandle.current().pid();
  private static final String BOOT = read("sys/kernel/random/boot_id").strip();

  // Among the fields of "stat" that follow the program's name.
  private static final int STATE = 0;
  private static final int THREADS = 17;
  private static final int START_TICKS = 19;

  private static final int MEMORY = 20;
  private static final int START_OF_CODE = 23;
  private static final int START_OF_VARIABLES = 47;
  private static final int END_OF_VARIABLES = 48;

  private static final int LONGEST_EXEC_MILLIS = 200;
  private static final int MOST_REREADS = 20;
  private static final long GONE = -1;

  private ProcessTable() {}

  /** Who has this number now. */
  static Leader leader(int pid) {
    return new Leader(
        BOOT, pid, stat(pid).map(fields -> Long.parseLong(fields[START_TICKS])).orElse(GONE));
  }

  /** Differs after each restart of the machine. */
  public static String boot() {
    return BOOT;
  }

  /** Whether the process was started with one of these NAME=VALUE. */
  static boolean hasAny(int pid, Set<String> variables) {
    return Arrays.stream(environment(pid).split("\0", -1)).anyMatch(variables::contains);
  }

  /** While a process changes its program, the kernel gives none of its variables, or only some. */
  private static String environment(int pid) {
    byte[] text = bytes(pid + "/environ");
    for (int patience = LONGEST_EXEC_MILLIS; patience > 0; text = bytes(pid + "/environ")) {
      String[] fields = stat(pid).orElse(null);
      if (fields == null || fields[MEMORY].equals("0")) {
        break;
      }
      if (fields[START_OF_CODE].equals("0")) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        patience--;
      } else if (Long.parseLong(fields[END_OF_VARIABLES])
              - Long.parseLong(fields[START_OF_VARIABLES])
          == text.length) {
        break;
      } else {
        patience -= LONGEST_EXEC_MILLIS / MOST_REREADS;
      }
    }
    return new String(text, StandardCharsets.UTF_8);
  }

  /** All that were started with this NAME=VALUE, oldest first. */
  public static List<Integer> marked(String variable) {
    return oldestFirst(pids().stream().filter(pid -> hasAny(pid, Set.of(variable))).toList());
  }

  /** Whether the process is asleep in a read of the pipe whose other end is ours. */
  public static boolean isWaitingOn(int pid, Descriptor pipe) {
    // The call's number, and then its arguments.
    String[] call = read(pid + "/syscall").split(" ", -1);
    try {
      return read(pid + "/wchan").matches(".*pipe_(read|wait)")
          && call.length > 1
          && Files.isSameFile(
              PROC.resolve(pid + "/fd/" + Long.parseUnsignedLong(call[1].substring(2), 16)),
              PROC.resolve(SELF + "/fd/" + pipe.number()));
    } catch (IOException gone) {
      return false;
    }
  }

  static boolean handles(int pid, int signal) {
    return read(pid + "/status")
        .lines()
        .filter(line -> line.startsWith("SigCgt:"))
        .anyMatch(
            line ->
                (Long.parseUnsignedLong(line.substring("SigCgt:".length()).strip(), 16)
                            >>> (signal - 1)
                        & 1)
                    == 1);
  }

  static List<Integer> children(int pid) {
    String[] threads = PROC.resolve(pid + "/task").toFile().list();
    return Stream.ofNullable(threads)
        .flatMap(Arrays::stream)
        .flatMap(thread -> numbers(pid + "/task/" + thread + "/children"))
        .toList();
  }

  /** The kernel gives orphans to a subreaper's first thread, from which a JVM starts nothing. */
  static List<Integer> adopted() {
    return numbers(SELF + "/task/" + SELF + "/children").toList();
  }

  private static Stream<Integer> numbers(String file) {
    return Arrays.stream(read(file).split(" ", -1))
        .filter(word -> !word.isBlank())
        .map(Integer::valueOf);
  }

  static boolean isAlive(int pid) {
    return stat(pid)
        .filter(fields -> !fields[STATE].equals("Z") || !fields[THREADS].equals("1"))
        .isPresent();
  }

  static boolean isStopped(int pid) {
    return stat(pid).filter(fields -> fields[STATE].equalsIgnoreCase("T")).isPresent();
  }

  /** The living ones, each after its parent. */
  static List<Integer> descendants(int pid) {
    List<Integer> before = List.of();
    while (true) {
      List<Integer> found = new ArrayList<>(children(pid));
      for (int i = 0; i < found.size(); i++) {
        found.addAll(children(found.get(i)));
      }
      List<Integer> alive = found.stream().filter(ProcessTable::isAlive).toList();
      // A process that died during the walk gave its children to one that was already visited.
      if (!alive.isEmpty() || found.equals(before)) {
        return alive;
      }
      before = found;
    }
  }

  /** As the kernel knows its program, in at most 15 characters. */
  static String name(int pid) {
    return read(pid + "/comm").strip();
  }

  static List<String> arguments(int pid) {
    return List.of(read(pid + "/cmdline").split("\0", -1));
  }

  /** Whether root or this account started it, so that no other user chose its name and words. */
  static boolean isTrusted(int pid) {
    return read(pid + "/status")
        .lines()
        .anyMatch(
            line ->
                line.startsWith("Uid:\t0\t")
                    || line.startsWith(
                        "Uid:\t" + Integer.toUnsignedString(Libc.GETEUID.call()) + "\t"));
  }

  private static Optional<String[]> stat(int pid) {
    String line = read(pid + "/stat");
    return line.isEmpty()
        ? Optional.empty()
        : Optional.of(line.substring(line.lastIndexOf(')') + 2).split(" ", -1));
  }

  /** In which a parent comes before its children. Those that have gone are left out. */
  static List<Integer> oldestFirst(List<Integer> pids) {
    return pids.stream()
        .map(ProcessTable::leader)
        .filter(process -> process.startTicks() != GONE)
        .sorted(Comparator.comparingLong(Leader::startTicks).thenComparingInt(Leader::pid))
        .map(Leader::pid)
        .toList();
  }

  static List<Integer> pids() {
    try (Stream<Path> entries = Files.list(PROC)) {
      return entries
          .map(entry -> entry.getFileName().toString())
          .filter(name -> Character.isDigit(name.charAt(0)))
          .map(Integer::valueOf)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String read(String file) {
    return new String(bytes(file), StandardCharsets.UTF_8);
  }

  private static byte[] bytes(String file) {
    try {
      return KernelFiles.bytes("/proc/" + file);
    } catch (IOException goneOrNotOurs) {
      return new byte[0];
    }
  }
}
