package dev.candor.simulator.replay;

import dev.candor.model.config.Config;
import dev.candor.model.people.Person;
import dev.candor.model.resource.Resources;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Stands a number in for each name, the same one wherever the name occurs. */
final class Aliases {
  private static final Set<String> BUILT_IN =
      Set.of(Resources.CPU, Resources.MEMORY, Resources.GPU);
  private static final long MEBIBYTE = 1L << 20;

  private final Map<String, Map<String, String>> byKind = new HashMap<>();

  /** "user-3", for the kind "user". */
  String of(String kind, String name) {
    Map<String, String> aliases = byKind.computeIfAbsent(kind, _ -> new HashMap<>());
    String next = kind + "-" + (aliases.size() + 1);
    return aliases.computeIfAbsent(name, _ -> next);
  }

  List<String> of(String kind, List<String> names) {
    return names.stream().map(name -> of(kind, name)).toList();
  }

  /** For a user, or a group with its sign. */
  String person(String name) {
    return name.startsWith(Person.GROUP)
        ? Person.GROUP + of("group", name.substring(1))
        : of("user", name);
  }

  List<String> people(List<String> names) {
    return names.stream().map(this::person).toList();
  }

  /** The last word of a queue's path. The default queue is known by its name, and so keeps it. */
  String queueWord(String path) {
    return path.equals(Config.DEFAULT_QUEUE) ? path : of("queue", path);
  }

  String queue(String path) {
    int dot = path.lastIndexOf('.');
    return dot < 0 ? queueWord(path) : queue(path.substring(0, dot)) + "." + queueWord(path);
  }

  String resource(String name) {
    return BUILT_IN.contains(name) ? name : of("resource", name);
  }

  Map<String, String> labels(Map<String, String> labels) {
    Map<String, String> hidden = new LinkedHashMap<>();
    labels.forEach((key, value) -> hidden.put(of("label", key), of("value", value)));
    return hidden;
  }

  /** The exact amounts, as a file spells them. */
  Map<String, Object> resources(Resources resources) {
    Map<String, Object> hidden = new LinkedHashMap<>();
    resources.decimals().forEach((name, amount) -> hidden.put(resource(name), amount));
    if (resources.has(Resources.MEMORY)) {
      long bytes = resources.get(Resources.MEMORY);
      hidden.put(Resources.MEMORY, bytes % MEBIBYTE == 0 ? bytes / MEBIBYTE + "Mi" : bytes + "B");
    }
    return hidden;
  }
}
