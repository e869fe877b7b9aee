package dev.candor.agent.loop;

import dev.candor.agent.disk.PrivateFiles;
import dev.candor.agent.process.Linux;
import dev.candor.agent.process.ProcessTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * The time in a node's records. It is the wall clock's when the first agent of a boot starts, and
 * runs steadily from there, for later agents and for keepers too.
 */
public final class NodeTime {
  private NodeTime() {}

  /** The node's time at which the machine booted. */
  public static long origin(Path data) throws IOException {
    Path file = data.resolve("clock");
    String prefix = ProcessTable.boot() + " ";
    String saved = Files.exists(file) ? Files.readString(file).strip() : "";
    if (saved.matches(Pattern.quote(prefix) + "-?\\d{1,18}")) {
      return Long.parseLong(saved.substring(prefix.length()));
    }
    long origin = System.currentTimeMillis() - Linux.millisSinceBoot();
    try {
      PrivateFiles.replace(file, prefix + origin + "\n");
    } catch (IOException full) {
      // The results must still get out. The next process asks the wall clock again.
    }
    return origin;
  }
}
