package dev.candor.slurm.step;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * Where the supervisor names the signals that are for a step's tasks: those of --signal and of
 * scancel.
 */
record SignalPipe(Path file, RandomAccessFile pipe) implements AutoCloseable {
  static SignalPipe open(Path spool, int step, Consumer<String> signals) throws IOException {
    Path file = spool.resolve(step + ".signals");
    new ProcessBuilder("mkfifo", file.toString()).start().onExit().join();
    // Open for writing too, it never comes to an end.
    RandomAccessFile pipe = new RandomAccessFile(file.toFile(), "rw");
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              try (pipe) {
                for (String name = pipe.readLine();
                    name != null && !name.isEmpty();
                    name = pipe.readLine()) {
                  signals.accept(name);
                }
              } catch (IOException fault) {
                throw new UncheckedIOException(fault);
              }
            });
    return new SignalPipe(file, pipe);
  }

  /**
   * A JVM takes a third of a second to exit past a thread that is in a read, so an empty line ends
   * that.
   */
  @Override
  public void close() throws IOException {
    pipe.write('\n');
    Files.deleteIfExists(file);
  }
}
