package dev.candor.cli.command;

import dev.candor.model.document.InvalidInput;
import dev.candor.model.text.FileErrors;
import java.io.IOException;

/** Ends a command with one sentence on stderr, and exit code 1. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean placed;

  /** The sentence says what is wrong and what to do, starting in lower case. */
  public Failure(String sentence) {
    this(sentence, false);
  }

  private Failure(String sentence, boolean placed) {
    super(sentence, null, false, false);
    this.placed = placed;
  }

  /** "FILE:LINE: cause", with nothing before it, so that editors can jump there. */
  public static Failure in(String file, InvalidInput fault) {
    return new Failure(fault.in(file), true);
  }

  /** "cannot read FILE: permission is denied", for the verb "read". */
  public static Failure cannot(String verb, Object file, IOException fault) {

    return new Failure("cannot %s %s: %s".formatted(verb, file, FileErrors.cause(fault)));
  }

  /** Whether the sentence starts with the place of the fault. */
  public boolean isPlaced() {
    return placed;
  }
}
