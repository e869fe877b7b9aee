package dev.candor.importers.slurm;

import dev.candor.importers.draft.Entries;
import dev.candor.importers.source.Setting;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The pools that give partitions their nodes. Partitions may overlap in any way, and pools only
 * nest.
 */
final class PoolTree {
  private final String name;
  private final Set<String> nodes;
  private final List<PoolTree> inner = new ArrayList<>();

  PoolTree(String name, Set<String> nodes) {
    this.name = name;
    this.nodes = nodes;
  }

  /** Gives the pool of a partition, or "" for all nodes. Larger partitions must come first. */
  String add(String partition, Set<String> wanted, Setting source) {
    if (wanted.equals(nodes)) {
      return name;
    }
    Set<String> rest = new LinkedHashSet<>(wanted);
    inner.forEach(pool -> rest.removeAll(pool.nodes));
    PoolTree nearest =
        inner.stream()
            .max(
                Comparator.comparingLong(
                    pool -> wanted.stream().filter(pool.nodes::contains).count()))
            .orElse(this);
    Set<String> given =
        rest.isEmpty() && !wanted.isEmpty()
            ? wanted.stream()
                .filter(nearest.nodes::contains)
                .collect(Collectors.toCollection(LinkedHashSet::new))
            : rest;
    if (given.size() < wanted.size()) {
      source.approximate(
          "it overlaps another partition in part, and pools only nest, so it has only "
              + Hostlist.compress(List.copyOf(given)));
    }
    if (rest.isEmpty() && !wanted.isEmpty()) {
      return nearest.add(partition, given, source);
    }
    inner.add(new PoolTree(partition, given));
    return partition;
  }

  private String label() {
    return "pool-" + name;
  }

  Entries pools() {
    Entries pools = new Entries();
    inner.forEach(
        pool ->
            pools.put(
                pool.name,
                new Entries()
                    .put("match", Map.of(pool.label(), "true"))
                    .putIfAny("pools", pool.pools())));
    return pools;
  }

  /** Those that the node's agent needs. */
  Stream<String> labelsOf(String node) {
    return inner.stream()
        .filter(pool -> pool.nodes.contains(node))
        .flatMap(pool -> Stream.concat(Stream.of(pool.label() + "=true"), pool.labelsOf(node)));
  }
}
