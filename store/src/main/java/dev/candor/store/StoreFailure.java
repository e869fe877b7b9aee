package dev.candor.store;

import dev.candor.model.text.Words;

/** The database failed, or cannot be used. */
public final class StoreFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public StoreFailure(String message, Throwable cause) {
    super(message, cause);
  }

  /** In the words of the innermost cause, since the outer ones quote statements and their data. */
  static StoreFailure of(Throwable failure) {
    Throwable cause = failure;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return new StoreFailure(Words.printable(String.valueOf(cause.getMessage())), cause);
  }
}
