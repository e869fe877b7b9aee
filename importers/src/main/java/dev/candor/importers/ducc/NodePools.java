package dev.candor.importers.ducc;

import static java.util.Objects.requireNonNull;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.draft.Naming;
import dev.candor.importers.draft.QueueDraft;
import dev.candor.importers.source.Setting;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.text.Words;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Turns node pools into pools. DUCC lists a pool's nodes, and Candor knows them by their labels.
 */
final class NodePools {
  private final Map<String, Setting> stanzas;
  private final Function<String, Optional<String>> beside;

  /** For each pool: itself, and then the pools around it. */
  private final Map<Setting, List<Setting>> chains = new LinkedHashMap<>();

  private final Map<Setting, List<Setting>> children;
  private final Map<Setting, String> names = new HashMap<>();
  private final Map<String, Setting> homes = new HashMap<>();
  private final Set<String> poolFiles = new HashSet<>();

  /** The first top pool, which takes every node that no file lists. */
  private final Setting first;

  NodePools(Setting file, Function<String, Optional<String>> beside) {
    this.stanzas = Stanzas.named("Nodepool", file);
    this.beside = beside;
    if (stanzas.isEmpty()) {
      throw new InvalidInput(0, "no Nodepool is defined; is this ducc.classes?");
    }
    stanzas.forEach(
        (name, pool) -> {
          chains.put(pool, Stanzas.chain(pool, "parent", stanzas));
          // The only pool is the whole cluster, and is not written.
          names.put(pool, stanzas.size() == 1 ? name : Naming.word(pool, name));
          pool.get("nodefile").ifPresent(nodes -> poolFiles.add(nodes.text()));
        });
    first =
        chains.keySet().stream().filter(pool -> chain(pool).size() == 1).findFirst().orElseThrow();
    children =
        chains.keySet().stream()
            .filter(pool -> chain(pool).size() > 1)
            .collect(Collectors.groupingBy(pool -> chain(pool).get(1)));
    chains.keySet().forEach(this::noteNodes);
  }

  private List<Setting> chain(Setting pool) {
    return requireNonNull(chains.get(pool));
  }

  private String name(Setting pool) {
    return requireNonNull(names.get(pool));
  }

  private String label(Setting pool) {
    return "nodepool." + name(pool);
  }

  /** Puts the queue in the pool that its class names, or else in the first. */
  void bind(QueueDraft queue, Optional<Setting> named) {
    Setting pool =
        named.map(name -> stanzas.get(Stanzas.known(name, stanzas.keySet()))).orElse(first);
    if (stanzas.size() > 1) {
      queue.keys().put("pool", name(pool));
    }
    chain(pool)
        .getLast()
        .get("share-quantum")
        .ifPresent(size -> queue.keys().put("quantum", DuccImport.gigabytes(size)));
  }

  Entries pools() {
    if (stanzas.size() == 1) {
      return new Entries();
    }
    // A node joins the first pool that it matches, so the one that matches all goes last.
    Entries tops = new Entries();
    chains.keySet().stream()
        .filter(pool -> chain(pool).size() == 1)
        .sorted(Comparator.comparing(first::equals))
        .forEach(pool -> tops.put(name(pool), pool(pool)));
    return tops;
  }

  private Entries pool(Setting pool) {
    Entries inner = new Entries();
    children.getOrDefault(pool, List.of()).forEach(child -> inner.put(name(child), pool(child)));
    return new Entries()
        .put("match", pool.equals(first) ? new Entries() : new Entries().put(label(pool), "yes"))
        .putIfAny("pools", inner);
  }

  private void noteNodes(Setting pool) {
    Setting file = pool.get("nodefile").orElse(null);
    if (file == null) {
      return;
    }
    List<String> nodes = listed(file);
    boolean patterns = file.text().endsWith(".regex");
    for (String node : nodes) {
      Setting other = homes.putIfAbsent(node, pool);
      if (other != null && !other.equals(pool)) {
        throw file.invalid(
            "node %s is also in %s".formatted(Words.quote(node), Words.printable(other.key())));
      }
    }
    if (!pool.equals(first)) {
      file.approximate(
          "Candor knows a pool's nodes by labels; give %s to the agents %s"
              .formatted(
                  chain(pool).reversed().stream()
                      .filter(each -> !each.equals(first))
                      .map(each -> "--label " + label(each) + "=yes")
                      .collect(Collectors.joining(" ")),
                  nodes.isEmpty()
                      ? "of its nodes"
                      : (patterns ? "whose names match " : "of ") + String.join(", ", nodes)));
    }
  }

  /** Follows imports, but not into the file of another pool, whose nodes those are. */
  private List<String> listed(Setting source) {
    Set<String> nodes = new LinkedHashSet<>();
    Set<String> seen = new HashSet<>();
    for (Deque<String> files = new ArrayDeque<>(List.of(source.text())); !files.isEmpty(); ) {
      String name = files.remove();
      Optional<String> text = beside.apply(name);
      if (text.isEmpty()) {
        source.approximate(
            "the nodes of "
                + Words.quote(name)
                + " are not known, since it is not beside this file");
      }
      for (String line : Stanzas.lines(text.orElse(""))) {
        String[] words = line.split("\\s+", 2);
        if (words.length == 2 && words[0].equalsIgnoreCase("import")) {
          if (!poolFiles.contains(words[1]) && seen.add(words[1])) {
            files.add(words[1]);
          }
        } else if (!line.isEmpty()) {
          nodes.add(line);
        }
      }
    }
    return List.copyOf(nodes);
  }
}
