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
 */
public record OutputFile(
    String path, String folder, @Nullable Account account, @Nullable String umask) {
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final int NO_FOLDER = 3;

  /** Makes the file and its folders, so that a task whose output has nowhere to go never starts. */
  public void prepare(String who, boolean empty) throws LaunchFailure, IOException {
    Process process = start(empty ? ">" : ">>");
    process.getOutputStream().close();
    String obstacle = failure(process, PATIENCE).orElse(null);
    if (obstacle != null) {
      throw !process.isAlive() && process.exitValue() == NO_FOLDER
          ? LaunchFailure.noFolder(folder, who)
          : LaunchFailure.of("write the output to", path, obstacle);
    }
  }

  /** A process that adds its stdin to the file. */
  public Process append() throws IOException {
    return start(">>");
  }

  private Process start(String redirection) throws IOException {
    String script =
"""
cd -P "$folder" 2>/dev/null || exit %s
[ -z "$mask" ] || umask "$mask"
/bin/mkdir -p "${file%%/*}/" && exec /bin/cat %s"$file"
"""
            .formatted(NO_FOLDER, redirection);
    List<String> words =
        new ArrayList<>(account == null ? List.of() : StartScript.becoming(account));
    Collections.addAll(words, StartScript.SHELL, "-c", script);
    ProcessBuilder builder =
        new ProcessBuilder(words).redirectOutput(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.of(
                "folder",
                folder,
                "file",
                path.startsWith("/") ? path : "./" + path,
                "mask",
                Objects.toString(umask, "")));
    return builder.start();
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
            said.isEmpty()
                ? "its writer ended with code " + process.exitValue()
                : said.substring(said.lastIndexOf(": ") + 1).strip());
  }
}
