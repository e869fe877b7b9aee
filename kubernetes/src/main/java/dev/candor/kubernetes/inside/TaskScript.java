package dev.candor.kubernetes.inside;

import dev.candor.model.task.Warn;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Commands that run one function of {@code task.sh} inside a pod. */
public final class TaskScript {
  private static final String TEXT = read();

  private TaskScript() {}

  /** Every pod carries it, so it goes without its comments. */
  private static String read() {
    try (InputStream file =
        Objects.requireNonNull(TaskScript.class.getResourceAsStream("task.sh"))) {
      return new String(file.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .map(String::strip)
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .collect(Collectors.joining("\n"));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static List<String> call(String function, Object... arguments) {
    List<String> command = new ArrayList<>(List.of("sh", "-c", TEXT, "candor", function));
    Arrays.stream(arguments).map(Object::toString).forEach(command::add);
    return command;
  }

  /** For the pod's hook. */
  public static List<String> stop(@Nullable Warn warn, long graceMillis) {
    return warn == null
        ? call("stop")
        : call(
            "stop",
            warn.signal().number(),
            audience(warn),
            Math.min(warn.before().toMillis(), graceMillis / 2) / 1_000.0);
  }

  /**
   * Of the time limit, which is so many seconds away. Only the first such command does anything.
   */
  public static List<String> warn(Warn warn, long seconds) {
    return call("warn", warn.signal().number(), audience(warn), seconds);
  }

  /** The stop that follows gives no warning. */
  public static List<String> hush() {
    return call("hush");
  }

  /** In place of the command of an interactive task. */
  public static List<String> hold() {
    return call("hold");
  }

  private static String audience(Warn warn) {
    return warn.mainOnly() ? "main" : "all";
  }
}
