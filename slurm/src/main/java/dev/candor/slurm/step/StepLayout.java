package dev.candor.slurm.step;

import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** Where the tasks of a step run, and what they hold there. */
record StepLayout(List<Part> parts) {
  /**
   * One node's.
   *
   * @param node its place in the job
   * @param gpus their places among the job's on that node
   */
  record Part(int node, List<Integer> ranks, int cpus, List<Integer> gpus) {}

  int tasks() {
    return parts.stream().mapToInt(part -> part.ranks().size()).sum();
  }

  /** For each rank, something of its part. */
  List<Integer> byRank(ToIntFunction<Integer> ofPart) {
    Integer[] values = new Integer[tasks()];
    IntStream.range(0, parts.size())
        .forEach(
            index ->
                parts.get(index).ranks().forEach(rank -> values[rank] = ofPart.applyAsInt(index)));
    return List.of(values);
  }
}
