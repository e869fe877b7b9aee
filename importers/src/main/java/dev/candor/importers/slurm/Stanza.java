package dev.candor.importers.slurm;

import dev.candor.importers.source.Setting;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A line of nodes or of a partition, and before it the DEFAULT lines that it takes values from. */
record Stanza(String name, List<Setting> chain) {
  /** The kind is NodeName, NodeSet or PartitionName. */
  static List<Stanza> all(Setting file, String kind) {
    List<Stanza> found = new ArrayList<>();
    Deque<Setting> defaults = new ArrayDeque<>();
    for (Setting line : file.members()) {
      String[] sides = line.key().split("=", 2);
      if (sides.length == 2 && sides[0].equalsIgnoreCase(kind)) {
        line.members();
        if (sides[1].equalsIgnoreCase("DEFAULT")) {
          defaults.push(line);
        } else {
          found.add(
              new Stanza(sides[1], Stream.concat(Stream.of(line), defaults.stream()).toList()));
        }
      }
    }
    return found;
  }

  Setting line() {
    return chain.getFirst();
  }

  /** Under any of these spellings. */
  Optional<Setting> get(String... keys) {
    List<Setting> found =
        chain.stream()
            .flatMap(line -> Stream.of(keys).flatMap(key -> line.get(key).stream()))
            .toList();
    found.forEach(Setting::take);
    return found.stream().findFirst();
  }

  List<String> items(String... keys) {
    return get(keys).stream()
        .flatMap(list -> Stream.of(list.text().split(",", -1)))
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }

  /** The nodes that its own name lists. */
  List<String> hosts() {
    try {
      return Hostlist.expand(name);
    } catch (IllegalArgumentException fault) {
      throw line().invalid(String.valueOf(fault.getMessage()));
    }
  }
}
