package dev.candor.cli.steps;

import dev.candor.cli.command.Context;
import java.io.IOException;
import java.time.Duration;

/** Reads this command's stdin for a task. */
final class Stdin {
  private static final Duration IN_BACKGROUND = Duration.ofMillis(200);

  private Stdin() {}

  /**
   * With SIGTTIN ignored, a terminal refuses a command in the background, which then waits its
   * turn.
   */
  static int read(Context context, byte[] buffer) throws IOException, InterruptedException {
    while (true) {
      try {
        return context.in().read(buffer);
      } catch (IOException fault) {
        if (!context.readsTerminal()) {
          throw fault;
        }
        Thread.sleep(IN_BACKGROUND);
      }
    }
  }
}
