package dev.candor.agent.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The processes in one container. Both runtimes put a monitor above them that adopts their orphans,
 * so they are found without asking a runtime, which may hang.
 */
public final class Contained {
  private static final Set<String> MONITORS = Set.of("conmon", "containerd-shim");

  private final Path idFile;
  private @Nullable Leader monitor;

  /** The runtime writes the container's id to this file. */
  public Contained(Path idFile) {
    this.idFile = idFile;
  }

  /** Those that live, the first one first. None before the container has started. */
  public List<Integer> members() {
    if (monitor == null || !monitor.equals(ProcessTable.leader(monitor.pid()))) {
      monitor = findMonitor();
    }
    return monitor == null
        ? List.of()
        : ProcessTable.oldestFirst(ProcessTable.descendants(monitor.pid()));
  }

  private @Nullable Leader findMonitor() {
    String id;
    try {
      id = Files.readString(idFile).strip();
    } catch (IOException notMadeYet) {
      return null;
    }
    if (id.isEmpty()) {
      return null;
    }
    List<Integer> found =
        ProcessTable.pids().stream()
            .filter(pid -> MONITORS.contains(ProcessTable.name(pid)))
            .filter(pid -> ProcessTable.arguments(pid).contains(id) && ProcessTable.isTrusted(pid))
            .toList();
    // A monitor starts a copy of itself to detach, and also on the way to running another program.
    return found.stream()
        .filter(pid -> !found.containsAll(ProcessTable.children(pid)))
        .findFirst()
        .map(ProcessTable::leader)
        .orElse(null);
  }
}
