package dev.candor.slurm.request;

import dev.candor.importers.slurm.SlurmUnits;
import dev.candor.model.api.NodeView;
import dev.candor.model.job.JobReader;
import dev.candor.model.node.NodeState;
import dev.candor.model.resource.Resources;
import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.SlurmError;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a job holds on each of its nodes. It takes the fewest that its options allow and that the
 * cluster could give, or more if it would then find room at once, and spreads its tasks evenly.
 *
 * @param counted whether the options say how many tasks there are
 */
record Layout(List<Share> shares, boolean counted) {
  private static final int MOST_TRIES = 256;

  /** One node's. */
  record Share(long tasks, Resources resources) {}

  /** The nodes are those that it may use, or null if they are not known. */
  static Layout of(Options options, int listedNodes, @Nullable List<NodeView> nodes) {
    Sizes sizes = Sizes.of(options);
    Integer tasks = sizes.tasks();
    Gres gpus = sizes.gpus();
    int least = Objects.requireNonNullElse(sizes.leastNodes(), Math.max(1, listedNodes));
    long parts = tasks != null ? tasks : gpus != null ? gpus.count() : least;
    long most =
        sizes.mostNodes() != null
            ? sizes.mostNodes()
            : listedNodes > 0 ? listedNodes : Math.max(least, parts);
    if (tasks != null) {
      least =
          Math.max(
              Math.min(least, tasks),
              Math.ceilDiv(tasks, Objects.requireNonNullElse(sizes.tasksPerNode(), tasks)));
      most = Math.min(most, tasks);
    }
    if (gpus != null && gpus.count() > 0) {
      if (gpus.count() < least) {
        throw new SlurmError("--gpus asks for fewer GPUs than there are nodes, and each needs one");
      }
      most = Math.min(most, gpus.count());
    }
    most =
        Math.min(
            most, nodes == null ? JobReader.MAX_GANG : Math.min(JobReader.MAX_GANG, nodes.size()));
    boolean spread = options.has("spread-job") && nodes != null;
    for (int count = least; count <= most; count++) {
      Layout layout = on(spread ? (int) most - count + least : count, sizes, options);
      if (nodes == null) {
        return layout;
      }
      if (layout.fits(nodes.stream().map(NodeView::resources).toList())) {
        // An array's elements start at other times, and whole nodes are no easier to find.
        return spread || tasks == null || options.has("array", "exclusive")
            ? layout
            : inFreeRoom(count, (int) most, sizes, options, nodes).orElse(layout);
      }
    }
    long memory =
        Sizes.memoryOption(options).map(option -> option.as(SlurmUnits::memory)).orElse(0L);
    boolean lacksMemory =
        nodes != null
            && !nodes.isEmpty()
            && nodes.stream().allMatch(node -> node.resources().get(Resources.MEMORY) < memory);
    throw new Unavailable(
        (lacksMemory ? "Memory specification can not be satisfied\n" : "")
            + "Requested node configuration is not available");
  }

  private static Optional<Layout> inFreeRoom(
      int least, int most, Sizes sizes, Options options, List<NodeView> nodes) {
    List<Resources> free =
        nodes.stream()
            .filter(node -> node.state() == NodeState.UP && node.reserved() == null)
            .map(Layout::free)
            .filter(room -> room.get(Resources.CPU) >= Resources.WHOLE)
            .toList();
    return IntStream.rangeClosed(least, Math.min(most, free.size()))
        .limit(MOST_TRIES)
        .mapToObj(count -> on(count, sizes, options))
        .filter(layout -> layout.fits(free))
        .findFirst();
  }

  private static Resources free(NodeView node) {
    Map<String, Long> amounts = new TreeMap<>();
    node.resources()
        .forEach((name, amount) -> amounts.put(name, Math.max(0, amount - node.used().get(name))));
    return Resources.of(amounts);
  }

  private static Layout on(int nodes, Sizes sizes, Options options) {
    Long all = sizes.tasksOn(nodes);
    Map<List<Long>, Share> kinds = new HashMap<>();
    return new Layout(
        IntStream.range(0, nodes)
            .mapToObj(
                place -> {
                  long tasks = all == null ? 1 : Math.max(1, Sizes.part(all, place, nodes));
                  long gpus = sizes.gpusOn(place, nodes, tasks);
                  return kinds.computeIfAbsent(
                      List.of(tasks, gpus),
                      _ -> new Share(tasks, resources(options, sizes, tasks, gpus)));
                })
            .toList(),
        all != null);
  }

  private static Resources resources(Options options, Sizes sizes, long tasks, long gpus) {
    long cpus =
        Math.max(
            options.count("mincpus").orElse(1),
            sizes.cpusFor(options.has("overcommit") ? 1 : tasks, gpus));
    Map<String, Long> amounts = new TreeMap<>();
    try {
      options
          .as("gres", Gres::parse)
          .orElse(List.of())
          .forEach(gres -> amounts.put(gres.name(), gres.count()));
      amounts.put(Resources.CPU, Math.multiplyExact(cpus, Resources.WHOLE));
      amounts.put(Resources.GPU, Math.multiplyExact(gpus, Resources.WHOLE));
      Sizes.memoryOption(options)
          .ifPresent(
              option ->
                  amounts.put(
                      Resources.MEMORY,
                      Math.multiplyExact(
                          option.as(SlurmUnits::memory),
                          switch (option.name()) {
                            case "mem-per-cpu" -> cpus;
                            case "mem-per-gpu" -> gpus;
                            default -> 1;
                          })));
    } catch (ArithmeticException _) {
      throw new Unavailable("Requested node configuration is not available");
    }
    return Resources.of(amounts).withoutZeros();
  }

  /** Each share is at least as large as the next, so a node that holds one holds all later ones. */
  private boolean fits(List<Resources> rooms) {
    int seated = 0;
    for (Map.Entry<Share, Integer> group : groups().entrySet()) {
      seated += group.getValue();
      Resources asked = group.getKey().resources();
      if (rooms.stream()
              .filter(
                  room ->
                      asked.names().stream().allMatch(name -> room.get(name) >= asked.get(name)))
              .count()
          < seated) {
        return false;
      }
    }
    return true;
  }

  /** How many nodes have each share, in their order. */
  SequencedMap<Share, Integer> groups() {
    SequencedMap<Share, Integer> groups = new LinkedHashMap<>();
    shares.forEach(share -> groups.merge(share, 1, Integer::sum));
    return groups;
  }

  long tasks() {
    return shares.stream().mapToLong(Share::tasks).sum();
  }
}
