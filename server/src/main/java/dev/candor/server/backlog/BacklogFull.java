package dev.candor.server.backlog;

/** A submit or a change that the server has no memory for. Nothing has changed. */
public final class BacklogFull extends RuntimeException {
  private static final long serialVersionUID = 1L;

  BacklogFull(String message) {
    super(message, null, false, false);
  }
}
