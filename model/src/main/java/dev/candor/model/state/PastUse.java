package dev.candor.model.state;

/**
 * The decayed mean of a dominant share, as of {@code at}.
 *
 * @param user empty for the queue as a whole
 */
public record PastUse(String queue, String user, double share, long at) {
  /** That of an account that was never used, which needs no row. */
  public boolean isBlank() {
    return share == 0 && at == 0;
  }
}
