package dev.candor.agent.keeper;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.jspecify.annotations.Nullable;

/** Tells a task why it is being stopped, before it gets the signal. */
final class StopFile {
  private StopFile() {}

  static void write(@Nullable Path file, Cause cause) {
    if (file != null) {
      try {
        Files.writeString(file, cause.termination() + "\n", StandardOpenOption.CREATE_NEW);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
      } catch (IOException _) {
        // A full disk must not keep a task from stopping.
      }
    }
  }
}
