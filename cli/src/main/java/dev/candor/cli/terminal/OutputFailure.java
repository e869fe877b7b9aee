package dev.candor.cli.terminal;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Stdout or stderr took no more bytes. */
public final class OutputFailure extends UncheckedIOException {
  private static final long serialVersionUID = 1L;

  OutputFailure(IOException cause) {
    super(cause.getMessage(), cause);
  }

  /** Whether the reader has simply had enough, as {@code head} does. */
  public boolean isClosedPipe() {
    return "Broken pipe".equals(getMessage());
  }
}
