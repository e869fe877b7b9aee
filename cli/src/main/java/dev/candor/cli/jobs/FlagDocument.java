package dev.candor.cli.jobs;

import dev.candor.model.document.Fields;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.text.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A job in JSON with one value to a line, so that a fault's line leads back to its flag. */
final class FlagDocument {
  /** JSON allows these in a string, but YAML, which reads it, needs them escaped. */
  private static final Pattern NOT_YAML =
      Pattern.compile("[\\x7f-\\x9f\\x{2028}\\x{2029}\\x{feff}\\x{fffe}\\x{ffff}]");

  /** A value of the job file, and the flag that set it. */
  record Entry(String flag, String key, @Nullable Object value) {}

  private final List<String> lines = new ArrayList<>(List.of("{"));
  private final Map<Integer, Entry> sources = new HashMap<>();

  /** Sets the key that the flag mirrors, unless the value is null. */
  void put(String flag, @Nullable Object value) {
    put(new Entry(flag, key(flag), value));
  }

  void put(Entry entry) {
    if (entry.value() != null) {
      add(entry, json(entry.key()) + ": " + json(entry.value()));
    }
  }

  void putAll(String key, List<Entry> entries) {
    List<Entry> given = entries.stream().filter(entry -> entry.value() != null).toList();
    if (!given.isEmpty()) {
      // A fault of the mapping as a whole lies with all of its flags.
      String flags = given.stream().map(Entry::flag).distinct().collect(Collectors.joining(", "));
      add(new Entry(flags, key, null), json(key) + ": {");
      given.forEach(this::put);
      lines.add("}");
    }
  }

  static List<Entry> entries(String flag, Map<String, String> values) {
    return values.entrySet().stream()
        .map(pair -> new Entry(flag, pair.getKey(), pair.getValue()))
        .toList();
  }

  boolean isEmpty() {
    return sources.isEmpty();
  }

  String text() {
    return String.join("\n", lines) + "\n}\n";
  }

  /** "--count: cause". */
  String explain(InvalidInput fault) {
    Entry source = sources.get(fault.line());
    if (source == null) {
      return fault.getMessage();
    }
    boolean repeats = source.value() == null || source.key().equals(key(source.flag()));
    String cause =
        repeats
            ? fault.getMessage().replaceFirst("^" + Pattern.quote(source.key() + ": "), "")
            : fault.getMessage();
    return source.flag() + ": " + cause;
  }

  private void add(Entry source, String line) {
    lines.add(lines.getLast().endsWith("{") ? line : ", " + line);
    sources.put(lines.size(), source);
  }

  private static String key(String flag) {
    return Fields.normalize(flag.replaceFirst("^--", ""));
  }

  private static String json(Object value) {
    return NOT_YAML
        .matcher(Json.MAPPER.writeValueAsString(value))
        .replaceAll(match -> "\\\\u%04x".formatted((int) match.group().charAt(0)));
  }
}
