package dev.candor.bench.compare;

import java.util.Comparator;
import java.util.List;
import java.util.SequencedMap;

/**
 * Many tasks, from the first submit to the last result.
 *
 * @param cpuMillis for each task, by process; the keeper's includes the tasks' own
 */
record Burst(double tasksPerSecond, SequencedMap<String, Double> cpuMillis, long logLines) {
  double totalCpuMillis() {
    return cpuMillis.values().stream().mapToDouble(Double::doubleValue).sum();
  }

  /** The one of middle speed, or the slower of two. */
  static Burst median(List<Burst> bursts) {
    return bursts.stream()
        .sorted(Comparator.comparingDouble(Burst::tasksPerSecond))
        .toList()
        .get((bursts.size() - 1) / 2);
  }
}
