package dev.candor.agent.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A user's file that takes all of a task's output. Only a process of the task's account touches it,
 * so root follows no link of the user's, and a disk that hangs holds up nobody else.
 *
 * @param path a relative one starts from the folder
 * @param account null for the agent's own
 * @param fresh whether to empty it first
 */
public record OutputFile(
    String path, String folder, @Nullable Account account, @Nullable String umask, boolean fresh) {
  static final int NO_FOLDER = 3;

  /** Makes the file and its folders. It needs the {@link #variables}. */
  List<String> opener() {
    return command(fresh ? ">" : ">>", "/bin/true");
  }

  Map<String, String> variables() {
    return Map.of(
        "folder",
        folder,
        "file",
        path.startsWith("/") ? path : "./" + path,
        "mask",
        Objects.toString(umask, ""));
  }

  /** A process that adds its stdin to the file. */
  public Process append() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command(">>", "/bin/cat"))
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    builder.environment().putAll(variables());
    return builder.start();
  }

  private List<String> command(String redirection, String program) {
    String script =
"""
cd -P "$folder" 2>/dev/null || exit %s
[ -z "$mask" ] || umask "$mask"
/bin/mkdir -p "${file%%/*}/" && exec %s %s"$file"
"""
            .formatted(NO_FOLDER, program, redirection);
    List<String> words =
        new ArrayList<>(account == null ? List.of() : StartScript.becoming(account));
    Collections.addAll(words, StartScript.SHELL, "-c", script);
    return words;
  }

  /** Waits for one of its processes to end, and gives the system's words for what went wrong. */
  public static Optional<String> failure(Process process, Duration patience) throws IOException {
    try {
      if (!process.waitFor(patience)) {
        process.toHandle().destroyForcibly();
        return Optional.of("its disk did not answer within " + patience.toSeconds() + " s");
      }
    } catch (InterruptedException e) {
      throw new InterruptedIOException();
    }
    String said = new String(process.getErrorStream().readAllBytes(), UTF_8).strip();
    return process.exitValue() == 0
        ? Optional.empty()
        : Optional.of(
            said.isEmpty() ? "its writer ended with code " + process.exitValue() : cause(said));
  }

  /** The end of a complaint like "sh: cannot create x: Permission denied". */
  public static String cause(String complaint) {
    return complaint.substring(complaint.lastIndexOf(": ") + 1).strip();
  }
}
