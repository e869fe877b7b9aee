package dev.candor.slurm.report;

import dev.candor.model.text.Names;
import dev.candor.model.text.Words;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.SlurmError;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** What a command can tell of each of its rows. */
final class Fields<T> {
  /**
   * One of them.
   *
   * @param width sacct's default; below 0 it is set to the left
   */
  record Field<T>(
      String name, String heading, int width, Function<T, String> value, Comparator<T> order) {}

  private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");

  private final Map<Character, Field<T>> byLetter = new LinkedHashMap<>();
  private final Map<String, Field<T>> byName = new LinkedHashMap<>();

  /**
   * The names are letters and words with commas between, of which the last word is the usual one.
   */
  Fields<T> add(String names, String heading, Function<T, ?> value) {
    Function<T, String> text = row -> Words.printable(value.apply(row).toString());
    return add(names, heading, 0, text, Comparator.comparing(text, Fields::compare));
  }

  /** For sacct, whose headings are the names. */
  Fields<T> add(String names, int width, Function<T, ?> value) {
    Function<T, String> text = row -> Words.printable(value.apply(row).toString());
    for (String name : names.split(",", -1)) {
      add(name, name, width, text, Comparator.comparing(text));
    }
    return this;
  }

  Fields<T> add(
      String names, String heading, int width, Function<T, String> text, Comparator<T> order) {
    Field<T> field = new Field<>(names.replaceFirst(".*,", ""), heading, width, text, order);
    for (String name : names.split(",", -1)) {
      if (name.length() == 1) {
        byLetter.put(name.charAt(0), field);
      } else {
        byName.put(name.toLowerCase(Locale.ROOT), field);
      }
    }
    return this;
  }

  /** Each word of the table is {@code NAMES:HEADING:VALUE}, for what Candor has no notion of. */
  Fields<T> fixed(String table) {
    for (String entry : table.strip().split("\\s+", -1)) {
      String[] parts = entry.split(":", 3);
      add(parts[0], parts[1], _ -> parts[2]);
    }
    return this;
  }

  private static int compare(String one, String other) {
    return NUMBER.matcher(one).matches() && NUMBER.matcher(other).matches()
        ? Long.compare(Long.parseLong(one), Long.parseLong(other))
        : Names.NATURAL_ORDER.compare(one, other);
  }

  Optional<Field<T>> find(char letter) {
    return Optional.ofNullable(byLetter.get(letter));
  }

  Optional<Field<T>> find(String name) {
    return Optional.ofNullable(byName.get(name.toLowerCase(Locale.ROOT)));
  }

  /** Or else the first that starts so. */
  Optional<Field<T>> findByStart(String start) {
    return find(start)
        .or(
            () ->
                byName.entrySet().stream()
                    .filter(field -> field.getKey().startsWith(start.toLowerCase(Locale.ROOT)))
                    .map(Map.Entry::getValue)
                    .findFirst());
  }

  Collection<Field<T>> lettered() {
    return byLetter.values();
  }

  Collection<Field<T>> named() {
    return byName.values();
  }

  /** Reads a list like {@code P,-t}. */
  Comparator<T> order(String keys) {
    Comparator<T> order = (_, _) -> 0;
    for (String key : Options.split(keys)) {
      String name = key.replaceFirst("^[+#-]", "");
      Comparator<T> own =
          (name.length() == 1 ? find(name.charAt(0)) : find(name))
              .orElseThrow(() -> new SlurmError("Invalid sort specification: " + key))
              .order();
      order = order.thenComparing(key.startsWith("-") ? own.reversed() : own);
    }
    return order;
  }
}
