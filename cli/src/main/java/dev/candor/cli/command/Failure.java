package dev.candor.cli.command;

import dev.candor.model.document.InvalidInput;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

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
    String cause =
        switch (fault) {
          case NoSuchFileException _ -> "there is no such file or folder";
          case AccessDeniedException _ -> "permission is denied";
          case FileSystemException other when other.getReason() != null -> other.getReason();
          default -> String.valueOf(fault.getMessage());
        };
    return new Failure("cannot %s %s: %s".formatted(verb, file, cause));
  }

  /** Whether the sentence starts with the place of the fault. */
  public boolean isPlaced() {
    return placed;
  }
}
