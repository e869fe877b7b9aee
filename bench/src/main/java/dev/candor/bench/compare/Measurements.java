package dev.candor.bench.compare;

import dev.candor.bench.report.Report;
import dev.candor.bench.report.Samples;
import dev.candor.bench.rig.Rig;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What one fresh cluster showed, in the order in which it was measured.
 *
 * @param first the burst that follows the single jobs, which is all the warm-up that a peer gets
 * @param warm the median of the bursts after that
 */
record Measurements(
    OneNode.Memory idle,
    Samples startDelays,
    Burst first,
    Burst warm,
    Samples warmStartDelays,
    OneNode.Memory afterwards) {

  static Measurements take(
      Workload workload,
      Function<OneNode, Burst> burst,
      Map<String, String> serverVariables,
      String... serverFlags)
      throws IOException {
    try (Rig rig = new Rig()) {
      OneNode node = new OneNode(rig, workload, serverVariables, serverFlags);
      OneNode.Memory idle = node.memory();
      Samples startDelays = node.startDelays();
      List<Burst> bursts =
          Stream.generate(() -> burst.apply(node)).limit(1L + workload.repeats).toList();
      Report.progress(
          "  tasks/s of each burst: "
              + bursts.stream().map(each -> Math.round(each.tasksPerSecond())).toList());
      return new Measurements(
          idle,
          startDelays,
          bursts.getFirst(),
          Burst.median(bursts.subList(1, bursts.size())),
          node.startDelays(),
          node.memory());
    }
  }
}
