package dev.candor.server.loop;

/** The request was not confirmed, and trying again later may help. */
public final class Unavailable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Unavailable(String message) {
    super(message, null, false, false);
  }
}
