package dev.candor.bench.rig;

import dev.candor.cli.command.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A server or an agent as a process, with its output in a file. */
public final class Daemon {
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final Process process;
  private final Path log;

  Daemon(ProcessBuilder command, Path log) throws IOException {
    this.log = log;
    process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    process.getOutputStream().close();
  }

  public Cost cost() {
    return new Cost(process.pid());
  }

  /** All that it has printed. */
  public String log() {
    try {
      return Files.readString(log);
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }

  /** Waits for the condition, and fails if the process ends or minutes pass. */
  public void await(String what, BooleanSupplier condition) {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.getAsBoolean()) {
      if (!process.isAlive() || Instant.now().isAfter(deadline)) {
        String tail = log().strip().lines().reduce("", (_, last) -> last);
        throw new Failure("waited in vain for " + what + "; the last line logged is: " + tail);
      }
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }

  /** {@code kill -9}; returns once it is dead. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** SIGTERM, and {@code kill -9} if that takes too long. */
  public void stop() {
    process.destroy();
    process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join();
    kill();
  }
}
