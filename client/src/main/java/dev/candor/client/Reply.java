package dev.candor.client;

import dev.candor.model.api.MissingCluster;
import dev.candor.model.text.Json;
import java.net.URI;
import java.util.List;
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

  /** The clusters that a federation's list or report lacks. It is whole if there are none. */
  public List<MissingCluster> missing() {
    // Nearly every answer is whole, and need not be read a second time to learn that.
    if (!json.contains("\"partial\":true")) {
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
      R result = how.apply(json);
      if (result == null) {
        throw new UnreadableException(server, null);
      }
      return result;
    } catch (JacksonException fault) {
      throw new UnreadableException(server, fault);
    }
  }
}
