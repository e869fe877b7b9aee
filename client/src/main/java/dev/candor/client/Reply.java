package dev.candor.client;

import java.net.URI;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** An answer, both as a value and as the JSON that the server sent. */
public final class Reply<T> {
  private final URI server;
  private final String json;
  private final Function<String, @Nullable T> reader;
  private @Nullable T value;

  Reply(URI server, String json, Function<String, @Nullable T> reader) {
    this.server = server;
    this.json = json;
    this.reader = reader;
  }

  /** Unchanged, and so with any fields that are newer than this client. */
  public String json() {
    return json;
  }

  /**
   * The JSON, read when it is first asked for.
   *
   * @throws UnreadableException if it is not of the expected form
   */
  public synchronized T value() {
    if (value == null) {
      try {
        value = reader.apply(json);
      } catch (JacksonException fault) {
        throw new UnreadableException(server, fault);
      }
    }
    if (value == null) {
      throw new UnreadableException(server, null);
    }
    return value;
  }
}
