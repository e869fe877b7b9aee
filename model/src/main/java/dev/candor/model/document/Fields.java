package dev.candor.model.document;

import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A mapping with a fixed set of keys, which match in any letter case and with - for _. */
public final class Fields {
  private final Value whole;
  private final Map<String, Value> values = new HashMap<>();

  /** Refuses any key that is not listed, naming the nearest that is. */
  public Fields(Value whole, List<String> keys) {
    this.whole = whole;
    for (Value member : whole.members()) {
      String key = normalize(member.key());
      if (!keys.contains(key)) {
        throw new InvalidInput(
            member.line(), "unknown key " + Words.quote(member.key()) + "; " + advice(key, keys));
      }
      if (values.put(key, member) != null) {
        throw member.invalid("is given twice");
      }
    }
  }

  private static String advice(String key, List<String> keys) {
    boolean resource = List.of(Resources.CPU, Resources.MEMORY, Resources.GPU).contains(key);
    return resource && keys.contains("resources")
        ? "write it as resources: {" + key + ": ...}"
        : Words.suggest(key, keys);
  }

  public static String normalize(String key) {
    return key.toLowerCase(Locale.ROOT).replace('-', '_');
  }

  /** The value under the key. A key with nothing after it counts as absent. */
  public Optional<Value> get(String key) {
    return Optional.ofNullable(values.get(key)).filter(value -> !(value instanceof Value.Empty));
  }

  /**
   * The same for a key whose absence lets everyone in, so that a blank one may well mean nobody.
   */
  public Optional<Value> restriction(String key) {
    if (values.get(key) instanceof Value.Empty blank) {
      throw blank.invalid("is blank; write [] for nobody, or leave it out for everyone");
    }
    return get(key);
  }

  public Value require(String key) {
    return get(key).orElseThrow(() -> whole.invalid(Words.quote(key) + " is missing"));
  }

  /** The items of the list under the key, if any. */
  public List<Value> items(String key) {
    return get(key).map(Value::items).orElse(List.of());
  }

  /** The members of the mapping under the key, if any. */
  public List<Value> members(String key) {
    return get(key).map(Value::members).orElse(List.of());
  }

  /** The key's value where there is one and else the whole mapping, for pointing at a fault. */
  public Value place(String key) {
    return get(key).orElse(whole);
  }
}
