package dev.candor.agent.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What /proc says. Any process may vanish while it is being read. */
final class ProcessTable {
  private static final Path PROC = Path.of("/proc");
  private static final String BOOT = read("sys/kernel/random/boot_id").strip();

  // Among the fields of "stat" that follow the program's name.
  private static final int STATE = 0;
  private static final int THREADS = 17;
  private static final int START_TICKS = 19;

  private ProcessTable() {}

  /** Who has this number now. */
  static Leader leader(int pid) {
    return new Leader(
        BOOT, pid, stat(pid).map(fields -> Long.parseLong(fields[START_TICKS])).orElse(-1L));
  }

  static boolean isOfThisBoot(Leader leader) {
    return leader.boot().equals(BOOT);
  }

  /** Those of the groups that have a living member. Signal 0 would count the dead as well. */
  static Set<Integer> inhabited(Set<Integer> groups) {
    Set<Integer> inhabited = new HashSet<>();
    for (int pid : pids()) {
      int group = Libc.GETPGID.call(pid);
      if (groups.contains(group) && !inhabited.contains(group) && isAlive(pid)) {
        inhabited.add(group);
      }
    }
    return inhabited;
  }

  /** The groups of the processes that were started with one of these NAME=VALUE. */
  static Set<Integer> groupsWith(Set<String> variables) {
    return pids().stream()
        .filter(
            pid ->
                Arrays.stream(read(pid + "/environ").split("\0", -1)).anyMatch(variables::contains))
        .map(pid -> Libc.GETPGID.call(pid))
        .filter(group -> group > 1)
        .collect(Collectors.toSet());
  }

  private static boolean isAlive(int pid) {
    return stat(pid)
        .filter(fields -> !fields[STATE].equals("Z") || !fields[THREADS].equals("1"))
        .isPresent();
  }

  private static Optional<String[]> stat(int pid) {
    String line = read(pid + "/stat");
    return line.isEmpty()
        ? Optional.empty()
        : Optional.of(line.substring(line.lastIndexOf(')') + 2).split(" ", -1));
  }

  private static List<Integer> pids() {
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
    try {
      return new String(Files.readAllBytes(PROC.resolve(file)), StandardCharsets.UTF_8);
    } catch (IOException goneOrNotOurs) {
      return "";
    }
  }
}
