package dev.candor.server.intake;

/** The request was put off before anything of it was done, so any request may be sent again. */
public final class Overloaded extends RuntimeException {
  private static final long serialVersionUID = 1L;

  Overloaded(String message) {
    super(message, null, false, false);
  }
}
