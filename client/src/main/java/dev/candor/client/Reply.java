package dev.candor.client;

import dev.candor.model.api.MissingCluster;
import dev.candor.model.text.Json;
import java.net.URI;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** An answer, both as a value and as the JSON that the server sent. */
public final class Reply<T> {
  private final URI server;
  private final Supplier<String> json;
  private final boolean partial;
  private final Function<String, @Nullable T> reader;
  private @Nullable T value;

  Reply(URI server, String json, Function<String, @Nullable T> reader) {
    // Nearly every answer is whole, and need not be read a second time to learn that.
    this(server, () -> json, json.contains("\"partial\":true"), reader);
  }

  private Reply(
      URI server, Supplier<String> json, boolean partial, Function<String, @Nullable T> reader) {
    this.server = server;
    this.json = json;
    this.partial = partial;
    this.reader = reader;
  }

  /** Several as one. Joining their JSON takes longer than reading them, and few ask for it. */
  static <T> Reply<T> joining(List<Reply<T>> parts, T value, Supplier<String> json) {
    Reply<T> last = parts.getLast();
    Reply<T> whole =
        new Reply<>(last.server, json, parts.stream().anyMatch(part -> part.partial), last.reader);
    whole.value = value;
    return whole;
  }

  /** Unchanged, and so with any fields that are newer than this client. */
  public String json() {
    return json.get();
  }

  /** The clusters that a federation's list or report lacks. It is whole if there are none. */
  public List<MissingCluster> missing() {
    if (!partial) {
      return List.of();
    }
    return read(
        text ->
            Json.MAPPER
                .readTree(text)
                .path("missing")
                .valueStream()
                .map(cluster -> Json.MAPPER.treeToValue(cluster, MissingCluster.class))
                .distinct()
                .toList());
  }

  /**
   * The JSON, read when it is first asked for.
   *
   * @throws UnreadableException if it is not of the expected form
   */
  public synchronized T value() {
    if (value == null) {
      value = read(reader);
    }
    return value;
  }

  <R> R read(Function<String, @Nullable R> how) {
    try {
      R result = how.apply(json.get());
      if (result == null) {
        throw new UnreadableException(server, null);
      }
      return result;
    } catch (JacksonException fault) {
      throw new UnreadableException(server, fault);
    }
  }
}
