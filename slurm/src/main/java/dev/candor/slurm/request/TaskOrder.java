package dev.candor.slurm.request;

import dev.candor.slurm.command.Options;
import java.util.List;
import java.util.stream.IntStream;

/** How tasks are dealt out to nodes, and a node's GPUs to its tasks. */
public final class TaskOrder {
  private TaskOrder() {}

  /** A job is refused for what its steps would be. */
  public static void check(Options options) {
    options
        .find("distribution")
        .filter(option -> !option.value().matches("(?i)(\\*|block|cyclic|pack|nopack)([:,].*)?"))
        .ifPresent(
            option -> {
              throw option.refused("tasks are dealt out by block or cyclic");
            });
    options
        .find("gpu-bind")
        .filter(
            option ->
                !option
                    .value()
                    .matches("(verbose,?)?(|none|closest|(per_task|single):[1-9]\\d{0,3})"))
        .ifPresent(
            option -> {
              throw option.refused("Candor binds GPUs by none, closest, per_task:N or single:N");
            });
  }

  /** The later parts of --distribution are about sockets and cores. */
  public static boolean isCyclic(Options options) {
    return options.text("distribution").filter(text -> text.matches("(?i)cyclic.*")).isPresent();
  }

  /** Those of the step's GPUs on a node that the task at this place there sees. */
  public static List<Integer> gpusOf(Options options, Sizes sizes, List<Integer> gpus, int local) {
    String[] binding =
        options
            .text("gpu-bind")
            .map(text -> text.replaceFirst("^verbose,?", ""))
            .filter(text -> !text.isEmpty())
            .orElse(
                sizes.gpusPerTask() != null
                    ? "per_task:" + sizes.gpusPerTask().count()
                    : sizes.tasksPerGpu() != null ? "single:" + sizes.tasksPerGpu() : "none")
            .split(":", 2);
    if (gpus.isEmpty() || binding.length == 1) {
      return gpus;
    }
    int count = Integer.parseInt(binding[1]);
    return binding[0].equals("single")
        ? List.of(gpus.get(local / count % gpus.size()))
        : IntStream.range(local * count, (local + 1) * count)
            .mapToObj(index -> gpus.get(index % gpus.size()))
            .distinct()
            .toList();
  }
}
