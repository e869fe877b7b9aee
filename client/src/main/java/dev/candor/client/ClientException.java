package dev.candor.client;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A request that did not succeed. The message is one sentence. */
public abstract sealed class ClientException extends RuntimeException
    permits RefusedException, UnreachableException, UnreadableException {
  private static final long serialVersionUID = 1L;

  ClientException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  /** Whether the same request may well succeed in a moment, as when the server is restarting. */
  public abstract boolean isTemporary();
}
