package dev.candor.slurm.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** Sends signals, for which Java has no call. */
public final class Kill {
  private Kill() {}

  /**
   * The name has no SIG, and a negative id is a process group's. Those that have gone are passed
   * by.
   */
  public static void send(String name, List<Long> ids) {
    if (ids.isEmpty()) {
      return;
    }
    try {
      new ProcessBuilder(
              Stream.concat(
                      Stream.of("/bin/sh", "-c", "kill -s \"$0\" -- \"$@\"", name),
                      ids.stream().map(Object::toString))
                  .toList())
          .redirectError(ProcessBuilder.Redirect.DISCARD)
          .start()
          .onExit()
          .join();
    } catch (IOException fault) {
      throw new UncheckedIOException(fault);
    }
  }
}
