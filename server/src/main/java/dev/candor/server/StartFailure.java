package dev.candor.server;

import dev.candor.model.text.FileErrors;
import dev.candor.model.text.Words;
import java.io.IOException;
import java.nio.file.Path;

/** The server did not start. The message is one sentence that says what to do. */
public final class StartFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public StartFailure(String sentence) {
    super(Words.printable(sentence));
  }

  static StartFailure cannot(String verb, Path file, IOException failure) {

    return new StartFailure(
        "cannot %s %s (%s); check the path and its permissions"
            .formatted(verb, file, FileErrors.cause(failure)));
  }
}
