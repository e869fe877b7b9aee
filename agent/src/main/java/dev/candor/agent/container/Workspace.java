package dev.candor.agent.container;

import dev.candor.agent.process.Linux;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * The agent's private files for one container. While the folder exists, so may the container: it is
 * made first and removed last.
 */
record Workspace(Path folder) {
  String containerName() {
    return "candor-" + folder.getFileName();
  }

  /** A link to the runtime, which a later agent may not have detected. */
  Path runtime() {
    return folder.resolve("runtime");
  }

  /** The runtime writes this once the container exists. */
  Path containerId() {
    return folder.resolve("id");
  }

  /** Podman's monitor makes this where it runs, when the kernel reports a lack of memory. */
  Path outOfMemoryMark() {
    return folder.resolve("oom");
  }

  Path variables() {
    return folder.resolve("variables");
  }

  Path passwd() {
    return folder.resolve("passwd");
  }

  Path group() {
    return folder.resolve("group");
  }

  /** Where the task's folder is mounted. Not in here: deleting the data folder would empty it. */
  Path pin() {
    return Path.of("/run/candor-folders", containerName());
  }

  boolean exists() {
    return Linux.exists(folder);
  }

  void delete() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }
}
