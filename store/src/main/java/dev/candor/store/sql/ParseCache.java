package dev.candor.store.sql;

import dev.candor.model.text.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * Reads each text once, and gives the same object whenever it recurs. Most of a large backlog
 * repeats, so this saves both the parsing and the heap.
 */
public final class ParseCache {
  /** Where little recurs, remembering it all would cost more than it saves. */
  private static final long MOST_CHARACTERS =
      Math.min(32L << 20, Runtime.getRuntime().maxMemory() / 32);

  private final Map<Class<?>, Map<String, Object>> known = new HashMap<>();
  private final Map<String, String> names = new HashMap<>();
  private long characters;

  public <T> T read(String json, Class<T> type) {
    return get(json, type, text -> Json.MAPPER.readValue(text, type));
  }

  public <T> T get(String text, Class<T> type, Function<String, T> reader) {
    Map<String, Object> ofType = known.computeIfAbsent(type, _ -> new HashMap<>());
    Object found = ofType.get(text);
    if (found == null) {
      characters += text.length();
      if (characters > MOST_CHARACTERS) {
        known.values().forEach(Map::clear);
        characters = 0;
      }
      found = reader.apply(text);
      ofType.put(text, found);
    }
    return type.cast(found);
  }

  /** Of a queue or a user. */
  public String name(String text) {
    return names.computeIfAbsent(text, first -> first);
  }
}
