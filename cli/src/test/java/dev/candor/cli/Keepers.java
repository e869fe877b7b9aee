package dev.candor.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The keepers that a test's agents have started, which outlive an agent that is a process. */
public final class Keepers {
  private Keepers() {}

  /** The live keepers whose data folders are beneath this one. */
  public static List<ProcessHandle> beneath(Path folder) {
    return ProcessHandle.allProcesses().filter(process -> isKeeperIn(folder, process)).toList();
  }

  /** A keeper runs in its own folder, which may have been deleted under it. */
  private static boolean isKeeperIn(Path folder, ProcessHandle process) {
    try {
      Path current = Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd"));
      return current.startsWith(folder)
          && current.toString().matches(".*/keeper(-[-0-9a-f]+)?(  \\(deleted\\))?");
    } catch (IOException _) {
      return false; // It has ended, or is another user's.
    }
  }

  /** Kills any tasks that are left, and waits until each keeper, being idle, has ended. */
  public static void awaitGone(Path folder) {
    try {
      CandorProcess.await(
          () -> "the end of the keepers " + beneath(folder),
          () -> {
            List<ProcessHandle> keepers = beneath(folder);
            keepers.stream()
                .flatMap(ProcessHandle::descendants)
                .filter(process -> !keepers.contains(process))
                .forEach(ProcessHandle::destroyForcibly);
            return keepers.isEmpty();
          });
    } finally {
      beneath(folder).forEach(ProcessHandle::destroyForcibly);
    }
  }
}
