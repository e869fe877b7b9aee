package dev.candor.kubernetes.api;

/**
 * How a request ended.
 *
 * @param status 0 if there was no answer, so that it may or may not have been carried out
 * @param message why it failed
 */
public record Answer(int status, String message) {
  public static final int BAD_REQUEST = 400;
  public static final int NOT_FOUND = 404;
  public static final int CONFLICT = 409;
  public static final int TOO_MANY = 429;

  public static final Answer DONE = new Answer(200, "");

  public boolean succeeded() {
    return status / 100 == 2;
  }

  /** Whether the same request would only be refused again. */
  public boolean isFinal() {
    return status / 100 == 4 && status != 401 && status != CONFLICT && status != TOO_MANY;
  }
}
