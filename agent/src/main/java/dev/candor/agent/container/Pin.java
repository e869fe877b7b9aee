package dev.candor.agent.container;

import dev.candor.agent.disk.PrivateFiles;
import dev.candor.agent.program.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * Holds a user's folder still for a runtime that is root. Between a check of the path and the
 * runtime's mount, the user could swap it for a link into a place that they may not enter. So the
 * agent mounts it where only root can reach, and proves that this is the folder that the user sees.
 */
final class Pin {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private Pin() {}

  /** False if the account cannot enter such a folder. */
  static boolean hold(String folder, Identity identity, Path pin) throws IOException {
    Optional<String> seen = seenBy(identity, folder);
    if (seen.isEmpty()) {
      return false;
    }
    Files.createDirectories(pin, PrivateFiles.FOLDER);
    run("/bin/mount", "--bind", "--make-private", "--", folder + "/.", pin.toString());
    if (!seen.get().equals(run("/usr/bin/stat", "--format=%d:%i", pin.toString()))) {
      throw new IOException("the task's folder was replaced while it was being mounted");
    }
    return true;
  }

  /** Only the effective user changes, so that the user can neither signal nor trace the check. */
  private static Optional<String> seenBy(Identity identity, String folder) {
    try {
      return Optional.of(
          run(
              "/usr/bin/setpriv",
              "--euid=" + identity.uid(),
              "--regid=" + identity.gid(),
              "--groups=" + String.join(",", identity.groups()),
              "/usr/bin/stat",
              "--format=%d:%i",
              folder + "/."));
    } catch (IOException unreachable) {
      return Optional.empty();
    }
  }

  /** Safe to repeat. */
  static void release(Path pin) throws IOException {
    // The kernel refuses to remove a folder that is mounted on.
    if (Files.exists(pin) && !pin.toFile().delete()) {
      run("/bin/umount", "--lazy", pin.toString());
      Files.delete(pin);
    }
  }

  private static String run(String program, String... arguments) throws IOException {
    return Program.at(Path.of(program), Map.of()).run(PATIENCE, arguments);
  }
}
