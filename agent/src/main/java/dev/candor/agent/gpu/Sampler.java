package dev.candor.agent.gpu;

import dev.candor.agent.program.Program;
import dev.candor.model.text.FileErrors;
import dev.candor.model.text.Words;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one nvidia-smi running while its readings are wanted, and no longer: a GPU that a process
 * holds open cannot be reset. In a process of its own, a driver that hangs takes only that along.
 */
final class Sampler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Sampler.class);
  private static final Duration BETWEEN_STARTS = Duration.ofSeconds(3);

  private final Program tool;
  private final Consumer<Reading> listener;
  private final BooleanSupplier wanted;
  private final Semaphore calls = new Semaphore(0);
  private final Thread thread =
      Thread.ofPlatform().name("agent-gpus").daemon().unstarted(this::run);
  private volatile @Nullable Process process;
  private boolean warned;

  Sampler(Program tool, Consumer<Reading> listener, BooleanSupplier wanted) {
    this.tool = tool;
    this.listener = listener;
    this.wanted = wanted;
  }

  /** Readings may be wanted now. */
  synchronized void wake() {
    calls.release();
    if (thread.getState() == Thread.State.NEW) {
      thread.start();
    }
  }

  private void run() {
    try {
      while (true) {
        calls.acquire();
        calls.drainPermits();
        while (wanted.getAsBoolean()) {
          Optional<String> failure = follow();
          if (failure.isPresent()) {
            warn(failure.get());
            Thread.sleep(BETWEEN_STARTS);
          }
        }
      }
    } catch (InterruptedException closed) {
      // Nothing is left to do.
    }
  }

  /** Says why it ended while it was still wanted. */
  private Optional<String> follow() {
    ProcessBuilder command =
        tool.command(
            "--query-gpu=" + Reading.FIELDS, "--format=csv,noheader,nounits", "--loop-ms=1000");
    try {
      Process started = command.redirectErrorStream(true).start();
      process = started;
      try (BufferedReader lines = started.inputReader(StandardCharsets.UTF_8)) {
        String last = "";
        for (String line; !thread.isInterrupted() && (line = lines.readLine()) != null; ) {
          Reading.parse(line).ifPresent(listener);
          last = line.isBlank() ? last : line;
          if (!wanted.getAsBoolean()) {
            return Optional.empty();
          }
        }
        return Optional.of("nvidia-smi ended with " + Words.quote(last));
      } finally {
        started.destroyForcibly();
      }
    } catch (IOException e) {
      return Optional.of(FileErrors.describe(e));
    }
  }

  private void warn(String cause) {
    if (!warned && !thread.isInterrupted()) {
      warned = true;
      LOG.warn(
          "cannot measure the GPUs ({}); the agent keeps trying, with no further warning", cause);
    }
  }

  @Override
  public void close() {
    thread.interrupt();
    Optional.ofNullable(process).ifPresent(running -> running.toHandle().destroyForcibly());
  }
}
