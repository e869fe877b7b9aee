package dev.candor.model.document;

import static java.util.Objects.requireNonNull;

import dev.candor.model.text.Words;

/** A file or request that is refused whole. */
public final class InvalidInput extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int line;

  /** The line counts from 1; 0 means that the fault has no one place. */
  public InvalidInput(int line, String cause) {
    super(cause, null, false, false);
    this.line = line;
  }

  public int line() {
    return line;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  /** "job.yaml:3: cause". */
  public String in(String file) {
    return Words.printable(file) + (line > 0 ? ":" + line : "") + ": " + getMessage();
  }
}
