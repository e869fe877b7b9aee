package dev.candor.slurm.request;

import dev.candor.model.resource.Resources;
import dev.candor.model.text.Words;
import dev.candor.slurm.command.Options;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options that say how large a job or a step is. Each is null unless it is given. */
public record Sizes(
    @Nullable Integer tasks,
    @Nullable Integer leastNodes,
    @Nullable Integer mostNodes,
    @Nullable Integer tasksPerNode,
    @Nullable Integer cpusPerTask,
    @Nullable Integer cpusPerGpu,
    @Nullable Integer tasksPerGpu,
    @Nullable Gres gpus,
    @Nullable Gres gpusPerNode,
    @Nullable Gres gpusPerTask) {

  public static Sizes of(Options options) {
    List<Integer> nodes = options.find("nodes").map(Sizes::range).orElse(null);
    Optional<Gres> perNode = options.as("gpus-per-node", Gres::gpus);
    List<Gres> asGres =
        options.as("gres", Gres::parse).orElse(List.of()).stream()
            .filter(each -> each.name().equals(Resources.GPU))
            .toList();
    if (asGres.size() > 1) {
      throw options.find("gres").orElseThrow().refused("a job takes GPUs of one type");
    }
    return new Sizes(
        options.count("ntasks").orElse(null),
        nodes == null ? null : nodes.getFirst(),
        nodes == null ? null : nodes.getLast(),
        options.count("ntasks-per-node").orElse(null),
        options.count("cpus-per-task").orElse(null),
        options.count("cpus-per-gpu").orElse(null),
        options.count("ntasks-per-gpu").orElse(null),
        options.as("gpus", Gres::gpus).orElse(null),
        perNode.or(() -> asGres.stream().findFirst()).orElse(null),
        options.as("gpus-per-task", Gres::gpus).orElse(null));
  }

  /** A later one replaces an earlier one of any kind. */
  public static Optional<Options.Given> memoryOption(Options options) {
    return options.find("mem", "mem-per-cpu", "mem-per-gpu");
  }

  private static List<Integer> range(Options.Given option) {
    String text = option.value().strip();
    List<Integer> ends =
        text.matches("[1-9]\\d{0,6}(-[1-9]\\d{0,6})?")
            ? Stream.of(text.split("-", -1)).map(Integer::valueOf).toList()
            : List.of();
    if (ends.isEmpty() || ends.getFirst() > ends.getLast()) {
      throw option.error(Words.quote(text) + " is not a valid node count");
    }
    return ends;
  }

  /** Empty for any. */
  public String gpuType() {
    return Stream.of(gpus, gpusPerNode, gpusPerTask)
        .filter(Objects::nonNull)
        .map(Gres::type)
        .filter(type -> !type.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** How many tasks there are on so many nodes, if anything says. */
  public @Nullable Long tasksOn(int nodes) {
    Long allGpus =
        gpus != null
            ? Long.valueOf(gpus.count())
            : gpusPerNode != null ? Long.valueOf(gpusPerNode.count() * nodes) : null;
    if (tasks != null) {
      return (long) tasks;
    } else if (tasksPerNode != null) {
      return (long) tasksPerNode * nodes;
    } else if (allGpus != null && tasksPerGpu != null) {
      return allGpus * tasksPerGpu;
    }
    return gpus != null && gpusPerTask != null && gpusPerTask.count() > 0
        ? Long.valueOf(Math.max(1, gpus.count() / gpusPerTask.count()))
        : null;
  }

  /** The GPUs of the node at this place among so many, which runs so many tasks. */
  public long gpusOn(int place, int nodes, long ownTasks) {
    return gpusPerNode != null
        ? gpusPerNode.count()
        : gpusPerTask != null
            ? gpusPerTask.count() * ownTasks
            : gpus != null
                ? part(gpus.count(), place, nodes)
                : tasksPerGpu != null ? Math.ceilDiv(ownTasks, tasksPerGpu) : 0;
  }

  /** Even parts, of which the first are one larger. */
  public static long part(long whole, int place, int parts) {
    return whole / parts + (place < whole % parts ? 1 : 0);
  }

  public long cpusFor(long ownTasks, long ownGpus) {
    return cpusPerGpu != null && cpusPerTask == null && ownGpus > 0
        ? Math.max(ownTasks, Math.min(Integer.MAX_VALUE, ownGpus) * cpusPerGpu)
        : ownTasks * Objects.requireNonNullElse(cpusPerTask, 1);
  }
}
