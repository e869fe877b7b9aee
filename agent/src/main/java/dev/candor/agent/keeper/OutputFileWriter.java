package dev.candor.agent.keeper;

import dev.candor.agent.process.LaunchFailure;
import dev.candor.agent.process.OutputFile;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;

/** Copies both of a task's streams to its {@link OutputFile}, on a thread of its own. */
final class OutputFileWriter {
  private static final int MOST_WAITING_BYTES = 1 << 20;
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Process process;
  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          Thread.ofPlatform().name("keeper-scribe").daemon().factory());
  private final AtomicLong waiting = new AtomicLong();

  OutputFileWriter(OutputFile file) throws LaunchFailure {

    try {
      process = file.append();
    } catch (IOException e) {
      throw LaunchFailure.of("write the output to", file.path(), String.valueOf(e.getMessage()));
    }
  }

  void write(byte[] bytes) {
    waiting.addAndGet(bytes.length);
    thread.execute(
        () -> {
          try {
            process.getOutputStream().write(bytes);
            process.getOutputStream().flush();
          } catch (IOException _) {
            // The writer has ended, and will say why.
          }
          waiting.addAndGet(-bytes.length);
        });
  }

  /** The task must then wait, as it would for a slow disk of its own. */
  boolean isBehind() {
    return waiting.get() > MOST_WAITING_BYTES;
  }

  void onceCaughtUp(Runnable then) {
    thread.execute(then);
  }

  /** For a task that never began, whose file may be what it hung on. */
  void abandon() {
    process.toHandle().destroyForcibly();
    var _ = finish();
  }

  /** Completes once all is in the file, or with a sentence on why it is not. */
  CompletableFuture<Optional<String>> finish() {
    thread.execute(this::closeInput);
    thread.shutdown();
    return CompletableFuture.supplyAsync(this::failure, Thread::startVirtualThread)
        .thenApply(failure -> failure.map(cause -> "its output file is incomplete: " + cause));
  }

  private void closeInput() {
    try {
      process.getOutputStream().close();
    } catch (IOException _) {
      // Likewise.
    }
  }

  private Optional<String> failure() {
    try {
      return OutputFile.failure(process, PATIENCE);
    } catch (IOException e) {
      return Optional.of(e.toString());
    }
  }
}
