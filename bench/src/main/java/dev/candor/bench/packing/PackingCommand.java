package dev.candor.bench.packing;

import dev.candor.bench.compare.Peers;
import dev.candor.bench.report.Figure;
import dev.candor.bench.report.Report;
import dev.candor.bench.report.Samples;
import dev.candor.bench.report.Target;
import dev.candor.model.resource.Resources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "packing",
    description = "Fill the GPUs of Alibaba's 2023 trace through the real scheduler, ten times.")
public final class PackingCommand implements Callable<Integer> {
  private static final int FIRST_SEED = 42;
  private static final int RUNS = 10;

  // The means that Weng et al. published for this experiment.
  private static final double BEST_FIT = 93.08;
  private static final double FGD = 95.39;
  private static final double FGD_AT_FULL = 95.23;

  @Parameters(
      paramLabel = "DIR",
      description =
          "A folder with "
              + Trace.NODE_FILE
              + " and "
              + Trace.POD_FILE
              + ", from cluster-trace-gpu-v2023.")
  private Path folder = Path.of("");

  @Mixin private Peers peers = new Peers();
  @Mixin private Report report = new Report();

  @Override
  public Integer call() throws IOException {
    Trace trace = Trace.read(folder);
    report.note(
        "trace",
        "%d nodes with %d GPUs, %d pods"
            .formatted(
                trace.nodes().size(),
                Trace.gpu(trace.nodes()) / Resources.WHOLE,
                trace.pods().size()));
    List<Experiment> cold = round(trace);
    // YARN's harness also has two rounds of warm-up.
    round(trace);
    List<Experiment> runs = round(trace);
    DoubleSummaryStatistics atEnd =
        runs.stream().mapToDouble(Experiment::atEnd).summaryStatistics();
    Figure mean = Figure.of("Allocated at 130%, mean", atEnd.getAverage(), "%");
    report.add(mean.wanting(Target.atLeast(95)));
    report.add(mean.against("FGD, published", FGD));
    report.add(mean.against("best fit, published", BEST_FIT));
    report.add(Figure.of("  The worst run", atEnd.getMin(), "%"));
    report.add(Figure.of("  The best run", atEnd.getMax(), "%"));
    report.add(
        Figure.of(
                "Allocated at 100%, mean",
                runs.stream().mapToDouble(Experiment::atFull).average().orElseThrow(), "%")
            .against("FGD, published", FGD_AT_FULL));
    Samples rates = new Samples();
    runs.forEach(run -> rates.add(run.placementsPerSecond()));
    Figure rate = Figure.of("Rate, median", rates.median(), "placements/s");
    report.add(
        peers
            .yarnRate()
            .map(yarn -> rate.against("YARN", yarn).wanting(Target.atLeast(1)))
            .orElse(rate));
    report.add(
        Figure.of(
            "  The first run, with a cold JIT",
            cold.getFirst().placementsPerSecond(),
            "placements/s"));
    return report.print();
  }

  private static List<Experiment> round(Trace trace) {
    return LongStream.range(FIRST_SEED, FIRST_SEED + RUNS)
        .mapToObj(seed -> Experiment.run(trace, seed))
        .toList();
  }
}
