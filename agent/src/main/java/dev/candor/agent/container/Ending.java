package dev.candor.agent.container;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** What became of a container. The client's own exit code cannot tell: 127 may be the task's. */
public sealed interface Ending {
  /** The task's program never ran. */
  record NeverStarted(String message) implements Ending {}

  /**
   * The task's program ran.
   *
   * @param exitCode null if the runtime does not say
   * @param outOfMemory whether the kernel told the runtime so
   */
  record Ran(@Nullable Integer exitCode, boolean outOfMemory) implements Ending {
    private static final int SIGNAL_BASE = 128;
    private static final int SIGNALS = 64;

    /** The exit code in words. */
    public String message() {
      int code = requireNonNull(exitCode);
      int signal = code - SIGNAL_BASE;
      return "exited with code "
          + code
          + (signal > 0 && signal <= SIGNALS
              ? ", which a container runtime also reports for signal " + signal
              : "");
    }
  }
}
