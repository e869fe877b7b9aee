package dev.candor.importers.source;

import dev.candor.model.document.InvalidInput;
import dev.candor.model.document.Value;
import dev.candor.model.text.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A value of a foreign file that remembers whether it was used. Whatever an importer does not take
 * ends up in {@link #notes}, so a key that nobody thought of cannot vanish.
 */
public final class Setting {
  /** For a setting of which there is no more to say. */
  public static final String NO_COUNTERPART = "Candor has nothing like it";

  private final String file;
  private final String name;
  private final Value value;
  private final @Nullable Setting parent;
  private final Set<Note> remarks = new LinkedHashSet<>();
  private final Map<String, Setting> byKey = new HashMap<>();
  private @Nullable List<Setting> children;

  /** Whether it is accounted for, with all that it holds. */
  private boolean taken;

  /** Whether anything in it is, or was looked for. */
  private boolean touched;

  private Setting(String file, String name, Value value, @Nullable Setting parent) {
    this.file = file;
    this.name = name;
    this.value = value;
    this.parent = parent;
    touched = parent == null;
  }

  public static Setting of(Value document) {
    return of("", document);
  }

  /** Of a file that lies beside the one that was named. */
  public static Setting of(String file, Value document) {
    return new Setting(file, "", document, null);
  }

  public String key() {
    return value.key();
  }

  /** The member with this key, in any letter case. One with no value counts as absent. */
  public Optional<Setting> get(String key) {
    return exactly(key)
        .or(() -> members().stream().filter(each -> each.key().equalsIgnoreCase(key)).findFirst())
        .filter(Setting::hasValue);
  }

  /** The same, down a path of keys. */
  public Optional<Setting> get(String key, String inner) {
    return get(key).flatMap(member -> member.get(inner));
  }

  /** The same, where letter case tells keys apart. */
  public Optional<Setting> exactly(String key) {
    // Once keys are looked for in it, those that are left are listed one by one.
    touch();
    List<Setting> members = members();
    if (byKey.isEmpty()) {
      for (Setting member : members) {
        Setting earlier = byKey.put(member.key(), member);
        if (earlier != null) {
          earlier.drop("a later one replaces it");
        }
      }
    }
    return Optional.ofNullable(byKey.get(key)).filter(Setting::hasValue);
  }

  public Setting require(String key) {
    return get(key).orElseThrow(() -> invalid(Words.quote(key) + " is missing"));
  }

  private boolean hasValue() {
    return !(value instanceof Value.Empty);
  }

  public List<Setting> members() {
    return children(value.members());
  }

  public List<Setting> members(String key) {
    return get(key).map(Setting::members).orElse(List.of());
  }

  /** A list's items. A single value is a list of one. */
  public List<Setting> items() {
    return value instanceof Value.Scalar ? List.of(this) : children(value.items());
  }

  public List<Setting> items(String key) {
    return get(key).map(Setting::items).orElse(List.of());
  }

  private List<Setting> children(List<Value> values) {
    if (children == null) {
      children = new ArrayList<>();
      for (Value child : values) {
        String path =
            value instanceof Value.Sequence
                ? name + "[" + label(child, children.size() + 1) + "]"
                : name + (name.isEmpty() ? "" : ".") + child.key();
        children.add(new Setting(file, path, child, this));
      }
    }
    return children;
  }

  /** An item goes by its name if it has one, and else by its place, from 1. */
  private static String label(Value item, int place) {
    if (item instanceof Value.Mapping) {
      for (Value member : item.members()) {
        if (member instanceof Value.Scalar text && member.key().equalsIgnoreCase("name")) {
          return text.content();
        }
      }
    }
    return Integer.toString(place);
  }

  /** The value, which stays unaccounted for. */
  public Value peek() {
    return value;
  }

  /** The value, which the caller carries over, or knows to change nothing. */
  public Value take() {
    taken = true;
    touch();
    return value;
  }

  /** Takes the text, without blanks around it. */
  public String text() {
    return take().text().strip();
  }

  public boolean truth() {
    return take().truth();
  }

  /** Takes a whole number from 0. */
  public int count() {
    return take().integer(0, Integer.MAX_VALUE);
  }

  /** Takes one of these words, in any letter case, and gives it as it is spelt here. */
  public String oneOf(String... words) {
    return Arrays.stream(words)
        .filter(text()::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                invalid(
                    "unknown value "
                        + Words.quote(text())
                        + "; "
                        + Words.suggest(text(), List.of(words))));
  }

  /** Takes it if it is one of these words, by which it says only what Candor does anyway. */
  public void acceptIf(String... words) {
    if (value instanceof Value.Scalar scalar
        && Arrays.stream(words).anyMatch(scalar.content().strip()::equalsIgnoreCase)) {
      take();
    }
  }

  /** Says how the result differs. What the setting holds must still be taken piece by piece. */
  public void approximate(String how) {
    remark(name, Note.Fate.APPROXIMATED, how);
  }

  /** The same for a setting that is absent here, and whose default matters. */
  public void approximateDefault(String key, String how) {
    remark(name + (name.isEmpty() ? "" : ".") + key + " (not set)", Note.Fate.APPROXIMATED, how);
  }

  /** The same for something that the file uses, and that is no setting. */
  public void approximateUse(String subject, String how) {
    remark(subject, Note.Fate.APPROXIMATED, how);
  }

  /** Leaves out something that the file uses, and that is no setting. */
  public void dropUse(String subject, String why) {
    remark(subject, Note.Fate.DROPPED, why);
  }

  /** Leaves it out, with all that it holds. */
  public void drop(String why) {
    taken = true;
    remark(name, Note.Fate.DROPPED, why);
  }

  private void remark(String setting, Note.Fate fate, String text) {
    remarks.add(new Note(file, parent == null ? 0 : value.line(), setting, fate, text));
    touch();
  }

  private void touch() {
    for (Setting each = this; each != null && !each.touched; each = each.parent) {
      each.touched = true;
    }
  }

  public InvalidInput invalid(String cause) {
    return new InvalidInput(
        value.line(), name.isEmpty() ? cause : Words.printable(name) + ": " + cause);
  }

  /**
   * All that was approximated, dropped or never looked at, in the order of the file.
   *
   * @param why gives the reason for a key that was never looked at
   */
  public List<Note> notes(UnaryOperator<String> why) {
    List<Note> notes = new ArrayList<>();
    collect(notes, why, false);
    return notes;
  }

  private void collect(List<Note> notes, UnaryOperator<String> why, boolean covered) {
    notes.addAll(remarks);
    if (touched) {
      children(inside(value)).forEach(child -> child.collect(notes, why, covered || taken));
    } else if (!covered && saysSomething(value)) {
      notes.add(new Note(file, value.line(), name, Note.Fate.DROPPED, why.apply(key())));
    }
  }

  private static boolean saysSomething(Value value) {
    return value instanceof Value.Scalar || inside(value).stream().anyMatch(Setting::saysSomething);
  }

  private static List<Value> inside(Value value) {
    return switch (value) {
      case Value.Mapping mapping -> mapping.members();
      case Value.Sequence sequence -> sequence.items();
      case Value.Scalar _, Value.Empty _ -> List.of();
    };
  }
}
