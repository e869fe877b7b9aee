package dev.candor.agent.cgroup;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * In v2, a cgroup that holds processes can hand no controller down. So an agent that shares its
 * own, as with the shell that started it, looks further up for a place for its tasks.
 */
final class Ancestors {
  private static final String PROCESSES = "cgroup.procs";

  private Ancestors() {}

  /** Its own if that will do or nothing else will. Else the nearest that offers the most. */
  static Path homeFor(Path own, long pid, List<Controller> wanted) {
    Path best = own;
    try {
      if (!holdsOthers(own, pid)) {
        return own;
      }
      int most = 0;
      for (Path passed = own; !isLimited(passed); ) {
        Path above = passed.getParent();
        if (above == null || !Files.isWritable(above.resolve(PROCESSES))) {
          break;
        }
        int count = holdsOthers(above, pid) ? 0 : offered(above, wanted).size();
        if (count > most) {
          best = above;
          most = count;
        }
        passed = above;
      }
    } catch (IOException unreadable) {
      // The best so far stands.
    }
    return best;
  }

  static List<Controller> offered(Path folder, List<Controller> wanted) throws IOException {
    List<String> names = CgroupTree.words(folder.resolve("cgroup.controllers"));
    return wanted.stream().filter(controller -> names.contains(controller.kernelName())).toList();
  }

  /** The root of all alone has no type, and may hold processes beside its children. */
  private static boolean holdsOthers(Path folder, long pid) throws IOException {
    return Files.exists(folder.resolve("cgroup.type"))
        && !CgroupTree.words(folder.resolve(PROCESSES)).stream()
            .allMatch(Long.toString(pid)::equals);
  }

  /** Whoever set a limit on the agent meant its tasks too. */
  private static boolean isLimited(Path folder) throws IOException {
    for (String name : List.of("memory.max", "memory.high", "cpu.max", "cpuset.cpus")) {
      Path file = folder.resolve(name);
      String limit = Files.exists(file) ? Files.readString(file) : "";
      if (!limit.isBlank() && !limit.startsWith("max")) {
        return true;
      }
    }
    return false;
  }
}
