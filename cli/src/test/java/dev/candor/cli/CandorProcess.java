package dev.candor.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * {@code candor} as a process of its own, on the tests' class path. It runs in the given folder,
 * which also holds its data, its temporary files and its output. Closing it ends it.
 */
public final class CandorProcess implements AutoCloseable {
  /** Generous, since only a test that fails waits this long. */
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  /**
   * How to start it.
   *
   * @param wrapper a command that sets something up, and then becomes its last arguments
   * @param lib the jars of a release, or null for the present code
   */
  public record Jvm(List<String> wrapper, Path lib) {
    public static final Jvm PRESENT = new Jvm(List.of(), null);
  }

  private final Process process;
  private final Path out;
  private final Path err;

  private CandorProcess(Process process, Path out, Path err) {
    this.process = process;
    this.out = out;
    this.err = err;
  }

  public static CandorProcess start(Path folder, String... arguments) {
    return start(folder, Map.of(), arguments);
  }

  public static CandorProcess start(Path folder, Map<String, String> env, String... arguments) {
    return start(folder, env, Jvm.PRESENT, arguments);
  }

  public static CandorProcess start(
      Path folder, Map<String, String> env, Jvm jvm, String... arguments) {
    try {
      Path out = Files.createTempFile(folder, "candor", ".out");
      Path err = Files.createTempFile(folder, "candor", ".err");
      List<String> command =
          new ArrayList<>(
              List.of(
                  // A build that runs in the background has SIGINT ignored, and would pass that on.
                  "env",
                  "--default-signal=INT",
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "--enable-native-access=ALL-UNNAMED",
                  "-XX:+UseSerialGC",
                  "-XX:TieredStopAtLevel=1",
                  "-XX:-UsePerfData",
                  "-Dcandor.libexec=" + Installation.LIBEXEC,
                  "-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp"))));
      command.addAll(0, jvm.wrapper());
      command.addAll(
          jvm.lib() == null ? Caches.argumentsFor(arguments[0]) : List.of("-cp", jvm.lib() + "/*"));
      command.add(Main.class.getName());
      command.addAll(List.of(arguments));
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectOutput(out.toFile())
              .redirectError(err.toFile());
      builder.environment().keySet().removeIf(name -> name.startsWith("CANDOR_"));
      builder.environment().put("XDG_DATA_HOME", folder.toString());
      builder.environment().put("CANDOR_CONTAINER_RUNTIME", "none");
      builder.environment().put("LC_ALL", "C.UTF-8");
      builder.environment().putAll(env);
      Process process = builder.start();
      process.getOutputStream().close();
      return new CandorProcess(process, out, err);
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  /** Waits until the condition holds, and fails with the description if it never does. */
  public static void await(Supplier<String> description, BooleanSupplier condition) {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.getAsBoolean()) {
      if (Instant.now().isAfter(deadline)) {
        throw new AssertionError("waited in vain for " + description.get());
      }
      LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
    }
  }

  public long pid() {
    return process.pid();
  }

  /** Its stdout so far. */
  public String out() {
    return read(out);
  }

  /** Its stderr so far. */
  public String err() {
    return read(err);
  }

  /** Waits until the text is on its stdout or stderr, and fails at once if it ends without. */
  public void awaitOutput(String text) {
    await(
        () -> text + " in:\n" + out() + err(),
        () -> !process.isAlive() || out().contains(text) || err().contains(text));
    assertThat(out() + err()).contains(text);
  }

  public Result awaitExit() {
    await(() -> "an exit after:\n" + err(), () -> !process.isAlive());
    return new Result(process.exitValue(), out(), err());
  }

  /** Sends a signal by its name, such as INT, TERM or STOP. */
  public void signal(String name) throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -s \"$0\" \"$1\"", name, "" + pid())
                .start()
                .waitFor())
        .isZero();
  }

  /** {@code kill -9}; returns once it is dead. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().completeOnTimeout(process, PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    kill();
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }
}
