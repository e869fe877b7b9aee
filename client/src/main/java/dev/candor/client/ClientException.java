package dev.candor.client;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A request that did not succeed. The message is one sentence. */
public abstract sealed class ClientException extends RuntimeException
    permits RefusedException, UnreachableException, UnreadableException {
  private static final long serialVersionUID = 1L;

  /**
   * A field, and no method of each subclass: JDK 25 may call the wrong subclass's method where a
   * virtual thread catches the first exception of its kind (JDK-8389310).
   */
  private final boolean temporary;

  ClientException(String message, @Nullable Throwable cause, boolean temporary) {
    super(message, cause);
    this.temporary = temporary;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  /** Whether the same request may well succeed in a moment, as when the server is restarting. */
  public final boolean isTemporary() {
    return temporary;
  }
}
