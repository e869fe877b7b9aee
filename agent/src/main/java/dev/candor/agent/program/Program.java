package dev.candor.agent.program;

import dev.candor.model.text.Durations;
import dev.candor.model.text.Words;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A tool of the machine's, such as {@code nvidia-smi}, and all the variables that it runs with. */
public record Program(Path file, SortedMap<String, String> environment) {
  private static final int LONGEST_ANSWER = 8 << 20;
  private static final int LONGEST_COMPLAINT = 400;

  /** Looks in the agent's PATH. */
  public static Optional<Program> find(String name, Map<String, String> agentEnvironment) {
    return Arrays.stream(agentEnvironment.getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .filter(folder -> folder.startsWith("/"))
        .map(folder -> Path.of(folder, name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .map(file -> at(file, agentEnvironment));
  }

  /** It gets the agent's variables, but for those that may hold a token or a database password. */
  public static Program at(Path file, Map<String, String> agentEnvironment) {
    SortedMap<String, String> environment = new TreeMap<>(agentEnvironment);
    environment.keySet().removeIf(name -> name.startsWith("CANDOR_") || name.startsWith("PG"));
    return new Program(file, environment);
  }

  /**
   * What it prints on stdout.
   *
   * @throws IOException if it fails or takes too long, with a message that is safe to log
   */
  public String run(Duration patience, String... arguments) throws IOException {
    Process process = command(arguments).start();
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      Future<String> stdout = read(process.getInputStream());
      Future<String> stderr = read(process.getErrorStream());
      int code = await(process.onExit(), deadline).exitValue();
      String answer = await(stdout, deadline);
      if (code != 0) {
        String complaint = lastLine(answer + "\n" + await(stderr, deadline));
        throw new IOException(
            "%s exited with code %d%s"
                .formatted(file.getFileName(), code, complaint.isEmpty() ? "" : ": " + complaint));
      }
      return answer;
    } catch (TimeoutException | ExecutionException e) {
      throw new IOException(
          file.getFileName() + " gave no answer within " + Durations.format(patience.toMillis()),
          e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for " + file.getFileName());
    } finally {
      if (process.isAlive()) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
      }
    }
  }

  /** For a caller that reads it for as long as it runs. */
  public ProcessBuilder command(String... arguments) {
    ProcessBuilder builder = new ProcessBuilder(file.toString());
    Collections.addAll(builder.command(), arguments);
    builder.environment().clear();
    builder.environment().putAll(environment);
    return builder.directory(new File("/")).redirectInput(new File("/dev/null"));
  }

  /** Where a tool says what went wrong: its last line that is no hint about {@code --help}. */
  public static String lastLine(String text) {
    String line =
        text.lines()
            .filter(each -> !each.isBlank() && !each.contains(" --help"))
            .reduce("", (_, later) -> later.strip());
    return Words.printable(Words.clip(line, LONGEST_COMPLAINT, "..."));
  }

  private static <T> T await(Future<T> future, long deadline)
      throws InterruptedException, ExecutionException, TimeoutException {
    return future.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
  }

  private static Future<String> read(InputStream stream) {
    FutureTask<String> text =
        new FutureTask<>(
            () -> {
              try (stream) {
                return new String(stream.readNBytes(LONGEST_ANSWER), StandardCharsets.UTF_8);
              }
            });
    Thread.ofPlatform().name("agent-program").daemon().start(text);
    return text;
  }
}
