package dev.candor.agent.process;

import dev.candor.agent.kernel.Descriptor;
import dev.candor.agent.kernel.Terminal;

/** What a child has for stdin, and whether a terminal stands in for its pipes. */
public sealed interface Wiring {
  /** It reads nothing. */
  record Silent() implements Wiring {}

  /** It reads a pipe. Starting the child closes our copy of its end. */
  record Piped(Pipe stdin) implements Wiring {
    public static Piped open() throws LaunchFailure {
      return new Piped(Pipe.forInput());
    }

    /** Our end. */
    public Descriptor feed() {
      return new Descriptor(stdin.writingEnd());
    }
  }

  /** All three of its streams are this terminal, which controls its session. */
  record OnTerminal(Terminal terminal) implements Wiring {}
}
