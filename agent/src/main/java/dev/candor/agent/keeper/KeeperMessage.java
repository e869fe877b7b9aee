package dev.candor.agent.keeper;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One line on the keeper's socket or in its records: {@code KIND name=value ... .}, where a value
 * has "%", spaces and line breaks escaped as in a URL.
 *
 * <p>An agent must see the tasks of any older keeper to their end, so kinds and fields are only
 * ever added, and both sides skip those that they do not know. The exception is a {@link Start},
 * which goes only to a keeper of the agent's own {@link #VERSION}.
 */
public final class KeeperMessage {
  public static final long VERSION = 5;

  /** A line without it was torn. */
  private static final String END = " .";

  private final Kind kind;
  private final Map<String, List<String>> fields = new LinkedHashMap<>();

  /** What a message says. */
  public enum Kind {
    /** From the agent: a {@link Start}. */
    START,
    /** From the agent: id, cause, message, longest_grace. */
    STOP,
    /**
     * From the agent: until when, since boot, the server replaces no attempt; and run_until, which
     * is later while no server runs.
     */
    LEASE,
    /** From the agent: id, and the number of a signal for its processes. */
    SIGNAL,
    /** From the agent: id, and a new time_limit with its time_message. */
    LIMIT,
    /** From the agent: the server has committed this id's result. */
    FORGET,
    /** From the keeper: id, folder once the program is loaded, and how long it was paused. */
    RUNNING,
    /** From the keeper: an {@link Ending}. */
    ENDED,
    /** From the keeper: version. It has now told of every attempt that it knows. */
    READY
  }

  public KeeperMessage(Kind kind) {
    this.kind = kind;
  }

  static Optional<KeeperMessage> parse(String line) {
    if (!line.endsWith(END)) {
      return Optional.empty();
    }
    try {
      String[] words = line.split(" ", -1);
      KeeperMessage message = new KeeperMessage(Kind.valueOf(words[0]));
      for (int i = 1; i < words.length - 1; i++) {
        int sign = words[i].indexOf('=');
        message.with(
            words[i].substring(0, Math.max(0, sign)), unescape(words[i].substring(sign + 1)));
      }
      return Optional.of(message);
    } catch (IllegalArgumentException unknown) {
      return Optional.empty();
    }
  }

  String line() {
    StringBuilder line = new StringBuilder(kind.name());
    for (Map.Entry<String, List<String>> field : fields.entrySet()) {
      for (String value : field.getValue()) {
        line.append(' ').append(field.getKey()).append('=').append(escape(value));
      }
    }
    return line.append(END).toString();
  }

  /** Unlike a URL's encoding, this leaves a path as it is, and most values are paths. */
  private static String escape(String value) {
    return value.replace("%", "%25").replace(" ", "%20").replace("\n", "%0A").replace("\r", "%0D");
  }

  private static String unescape(String word) {
    return word.replace("%0D", "\r").replace("%0A", "\n").replace("%20", " ").replace("%25", "%");
  }

  public Kind kind() {
    return kind;
  }

  /** Adds a value, unless it is null. */
  public KeeperMessage with(String name, @Nullable Object value) {
    if (value != null) {
      fields.computeIfAbsent(name, _ -> new ArrayList<>(1)).add(value.toString());
    }
    return this;
  }

  KeeperMessage withAll(String name, Collection<String> values) {
    values.forEach(value -> with(name, value));
    return this;
  }

  KeeperMessage withPairs(String name, Map<String, String> pairs) {
    pairs.forEach((key, value) -> with(name, key + "=" + value));
    return this;
  }

  List<String> all(String name) {
    return fields.getOrDefault(name, List.of());
  }

  SortedMap<String, String> pairs(String name) {
    SortedMap<String, String> pairs = new TreeMap<>();
    all(name).stream().map(pair -> pair.split("=", 2)).forEach(pair -> pairs.put(pair[0], pair[1]));
    return pairs;
  }

  public @Nullable String find(String name) {
    return all(name).isEmpty() ? null : all(name).getFirst();
  }

  <T> @Nullable T find(String name, Function<String, T> reader) {
    String text = find(name);
    return text == null ? null : reader.apply(text);
  }

  public String text(String name) {
    return Objects.requireNonNullElse(find(name), "");
  }

  public long number(String name) {
    return Objects.requireNonNullElse(find(name, Long::valueOf), 0L);
  }

  boolean flag(String name) {
    return Boolean.parseBoolean(find(name));
  }
}
