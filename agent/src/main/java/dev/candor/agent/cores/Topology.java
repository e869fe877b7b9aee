package dev.candor.agent.cores;

import dev.candor.agent.kernel.KernelFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The cores that tasks may have, which are the kernel's CPUs.
 *
 * @param domains for each NUMA node, its physical cores, each with its hardware threads
 */
record Topology(List<List<List<Integer>>> domains) {
  /** From /sys/devices/system. What that does not tell is taken to be flat. */
  static Topology read(Path system, Set<Integer> usable) {
    Map<Integer, Integer> nodeOf = new HashMap<>();
    for (int node : listIn(system.resolve("node/online"))) {
      listIn(system.resolve("node/node" + node + "/cpulist")).forEach(cpu -> nodeOf.put(cpu, node));
    }
    SortedMap<Integer, SortedMap<Integer, List<Integer>>> nodes = new TreeMap<>();
    for (int cpu : new TreeSet<>(usable)) {
      NavigableSet<Integer> siblings =
          listIn(system.resolve("cpu/cpu" + cpu + "/topology/thread_siblings_list"));
      nodes
          .computeIfAbsent(nodeOf.getOrDefault(cpu, 0), _ -> new TreeMap<>())
          .computeIfAbsent(siblings.isEmpty() ? cpu : siblings.first(), _ -> new ArrayList<>())
          .add(cpu);
    }
    return new Topology(nodes.values().stream().map(cores -> List.copyOf(cores.values())).toList());
  }

  private static NavigableSet<Integer> listIn(Path file) {
    try {
      return CpuList.parse(KernelFiles.read(file.toString()));
    } catch (IOException notTold) {
      return new TreeSet<>();
    }
  }

  /**
   * From the fullest NUMA node that has enough, which keeps room for large tasks; or else from as
   * few as will do. Empty if too few are free.
   */
  List<Integer> choose(int count, Set<Integer> free) {
    List<Integer> chosen = new ArrayList<>();
    List<List<List<Integer>>> left = new ArrayList<>(domains);
    left.sort(Comparator.comparingInt(domain -> countFree(domain, free)));
    while (chosen.size() < count && !left.isEmpty()) {
      int lacking = count - chosen.size();
      List<List<Integer>> domain =
          left.stream()
              .filter(each -> countFree(each, free) >= lacking)
              .findFirst()
              .orElse(left.getLast());
      left.remove(domain);
      chosen.addAll(chooseWithin(domain, lacking, free));
    }
    return chosen.size() < count ? List.of() : chosen.stream().sorted().toList();
  }

  /** Whole physical cores while they fit, and then threads of those that are split already. */
  private static List<Integer> chooseWithin(
      List<List<Integer>> domain, int count, Set<Integer> free) {
    List<Integer> chosen = new ArrayList<>();
    for (List<Integer> core : domain) {
      if (free.containsAll(core) && chosen.size() + core.size() <= count) {
        chosen.addAll(core);
      }
    }
    List<Integer> rest =
        domain.stream()
            .sorted(Comparator.comparing(free::containsAll))
            .flatMap(List::stream)
            .filter(cpu -> free.contains(cpu) && !chosen.contains(cpu))
            .limit((long) count - chosen.size())
            .toList();
    chosen.addAll(rest);
    return chosen;
  }

  private static int countFree(List<List<Integer>> domain, Set<Integer> free) {
    return (int) domain.stream().flatMap(List::stream).filter(free::contains).count();
  }
}
