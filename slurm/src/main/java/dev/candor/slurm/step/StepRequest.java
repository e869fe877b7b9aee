package dev.candor.slurm.step;

import dev.candor.slurm.command.Options;
import dev.candor.slurm.command.SlurmError;
import dev.candor.slurm.request.Gres;
import dev.candor.slurm.request.NodeChoice;
import dev.candor.slurm.request.Sizes;
import dev.candor.slurm.request.TaskOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a step asks of its job's nodes, by its options and else by the job's variables. */
final class StepRequest {
  private final Allocation allocation;
  private final Options options;
  private final Sizes sizes;
  private final List<Integer> candidates;
  private final int required;
  private final int nodes;
  private final int tasks;
  private final boolean exact;

  StepRequest(
      Allocation allocation,
      Options typed,
      Map<String, String> env,
      Path folder,
      Set<String> unsuitable) {
    this.allocation = allocation;
    Options inherited = inherited(typed, env);
    options = inherited.then(typed);
    TaskOrder.check(options);
    sizes = Sizes.of(options);
    List<Integer> listed = places(NodeChoice.names(typed.find("nodelist", "nodefile"), folder));
    candidates =
        candidates(listed, typed, folder).stream()
            .filter(node -> !unsuitable.contains(allocation.nodes().get(node)))
            .toList();
    Sizes own = Sizes.of(typed);
    int least = Objects.requireNonNullElse(own.leastNodes(), 1);
    if (least > allocation.nodes().size()) {
      throw new SlurmError(
          "Only allocated %s nodes asked for %s".formatted(allocation.nodes().size(), least));
    }
    int most =
        own.mostNodes() != null
            ? Math.min(own.mostNodes(), candidates.size())
            : listed.isEmpty() ? candidates.size() : listed.size();
    Integer perNode = sizes.tasksPerNode();
    // The job's count of tasks is for all of its nodes.
    Long count =
        own.tasks() == null
                && perNode != null
                && (typed.has("ntasks-per-node") || most < allocation.nodes().size())
            ? Long.valueOf((long) perNode * most)
            : sizes.tasksOn(most);
    tasks = (int) Math.min(Integer.MAX_VALUE, count == null ? most : count);
    int able = (int) candidates.stream().filter(node -> capacityOfEmpty(node) > 0).count();
    int wanted =
        own.tasksPerNode() != null && own.leastNodes() == null
            ? Math.min(most, Math.ceilDiv(tasks, own.tasksPerNode()))
            : most;
    nodes = Math.min(Math.min(wanted, Math.max(least, able)), tasks);
    required = Math.min(listed.size(), nodes);
    exact =
        !options.has("whole")
            && (options.has("exact", "exclusive") || typed.has("cpus-per-task", "cpus-per-gpu"));
    check(least, listed);
  }

  private long capacityOfEmpty(int node) {
    boolean needsGpus = sizes.gpusOn(0, 1, 1) > 0;
    return needsGpus && allocation.gpus().get(node) == 0
        ? 0
        : allocation.cpus().get(node) / Objects.requireNonNullElse(sizes.cpusPerTask(), 1);
  }

  /** Those of the job's that the step's own do not replace. */
  static Options inherited(Options typed, Map<String, String> env) {
    Options all =
        Options.ofVariables(
                env,
                "SLURM_",
                "NPROCS=ntasks NTASKS NTASKS_PER_NODE CPUS_PER_TASK CPUS_PER_GPU GPUS_PER_TASK GPU_BIND DISTRIBUTION OVERCOMMIT OVERLAP EXACT")
            .then(Options.ofVariables(env, "SRUN_", "CPUS_PER_TASK"));
    all = typed.has("gpus", "gres", "gpus-per-node") ? all.without("gpus-per-task") : all;
    return typed.has("ntasks") ? all.without("ntasks-per-node") : all;
  }

  private List<Integer> places(List<String> names) {
    if (!allocation.nodes().containsAll(names)) {
      throw allocation.unable("Requested node configuration is not available");
    }
    return names.stream().map(allocation.nodes()::indexOf).sorted().toList();
  }

  /** The listed ones come first. */
  private List<Integer> candidates(List<Integer> listed, Options typed, Path folder) {
    Set<String> excluded = Set.copyOf(NodeChoice.names(typed.find("exclude"), folder));
    int first = typed.as("relative", Integer::valueOf).orElse(0);
    return Stream.concat(
            listed.stream(), IntStream.range(Math.max(0, first), allocation.nodes().size()).boxed())
        .distinct()
        .filter(node -> !excluded.contains(allocation.nodes().get(node)))
        .toList();
  }

  private void check(int least, List<Integer> listed) {

    if (candidates.size() < least || nodes == 0 || !candidates.containsAll(listed)) {
      throw allocation.unable("Requested node configuration is not available");
    }
    if (place(Ledger.empty(allocation)).isEmpty()) {
      boolean lacksGpus =
          candidates.stream().mapToInt(allocation.gpus()::get).sum()
              < IntStream.range(0, nodes)
                  .mapToLong(place -> sizes.gpusOn(place, nodes, Sizes.part(tasks, place, nodes)))
                  .sum();
      throw allocation.unable(
          lacksGpus
              ? "Invalid generic resource (gres) specification"
              : "More processors requested than permitted");
    }
  }

  boolean overlaps() {
    return options.has("overlap");
  }

  Options options() {
    return options;
  }

  /** Empty if the step does not fit this room. */
  Optional<StepLayout> place(List<Ledger.Room> free) {
    List<Integer> usable =
        candidates.stream().filter(node -> capacity(node, free.get(node)) > 0).toList();
    if (usable.size() < nodes
        || !usable.subList(0, required).equals(candidates.subList(0, required))) {
      return Optional.empty();
    }
    Stream<Integer> roomiest =
        usable.stream()
            .skip(required)
            .sorted(Comparator.comparingInt(node -> -capacity(node, free.get(node))));
    return spread(usable.stream(), free)
        .or(() -> spread(Stream.concat(usable.stream().limit(required), roomiest), free));
  }

  /**
   * How many tasks it takes now. Unless the step is exact, it needs all of the job's cores there.
   */
  private int capacity(int node, Ledger.Room room) {
    boolean allGpusFree = room.gpus().size() == allocation.gpus().get(node);
    if ((!exact && room.cpus() < allocation.cpus().get(node))
        || (!namesGpus() && !allGpusFree)
        || room.cpus() == 0) {
      return 0;
    }
    long most =
        options.has("overcommit")
            ? tasks
            : room.cpus() / Objects.requireNonNullElse(sizes.cpusPerTask(), 1);
    Gres perTask = sizes.gpusPerTask();
    if (perTask != null && perTask.count() > 0) {
      most = Math.min(most, room.gpus().size() / perTask.count());
    } else if (room.gpus().size() < sizes.gpusOn(nodes - 1, nodes, 1)) {
      return 0;
    }
    return (int) Math.min(most, Objects.requireNonNullElse(sizes.tasksPerNode(), tasks));
  }

  private boolean namesGpus() {
    return sizes.gpus() != null || sizes.gpusPerNode() != null || sizes.gpusPerTask() != null;
  }

  /** Deals the tasks out one by one, to each node that has room for another. */
  private Optional<StepLayout> spread(Stream<Integer> preferred, List<Ledger.Room> free) {
    List<Integer> chosen = preferred.limit(nodes).sorted().toList();
    int[] capacities = chosen.stream().mapToInt(node -> capacity(node, free.get(node))).toArray();
    if (IntStream.of(capacities).asLongStream().sum() < tasks) {
      return Optional.empty();
    }
    List<List<Integer>> dealt =
        Stream.<List<Integer>>generate(ArrayList::new).limit(nodes).toList();
    for (int rank = 0, place = 0; rank < tasks; place = (place + 1) % nodes) {
      if (dealt.get(place).size() < capacities[place]) {
        dealt.get(place).add(rank++);
      }
    }
    List<StepLayout.Part> parts = new ArrayList<>();
    boolean cyclic = TaskOrder.isCyclic(options);
    for (int place = 0, first = 0; place < nodes; first += dealt.get(place++).size()) {
      Ledger.Room room = free.get(chosen.get(place));
      int count = dealt.get(place).size();
      long gpus = namesGpus() ? sizes.gpusOn(place, nodes, count) : room.gpus().size();
      if (gpus > room.gpus().size()) {
        return Optional.empty();
      }
      parts.add(
          new StepLayout.Part(
              chosen.get(place),
              cyclic ? dealt.get(place) : IntStream.range(first, first + count).boxed().toList(),
              (int) (exact ? Math.min(room.cpus(), sizes.cpusFor(count, gpus)) : room.cpus()),
              room.gpus().subList(0, (int) gpus)));
    }
    return Optional.of(new StepLayout(parts));
  }

  /** Those of its node's that the task at this place there sees. */
  List<Integer> gpusOf(StepLayout.Part part, int local) {
    return TaskOrder.gpusOf(options, sizes, part.gpus(), local);
  }
}
