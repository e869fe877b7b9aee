package dev.candor.bench.order;

import dev.candor.bench.report.Figure;
import dev.candor.bench.report.Report;
import dev.candor.bench.report.Target;
import dev.candor.model.config.Config;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.SimulatedJob;
import dev.candor.simulator.scenario.SwfLog;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "order",
    description = "Play workload logs under the default order and under EASY backfilling.")
public final class OrderCommand implements Callable<Integer> {
  private static final Config EASY = Config.parse("queues: {default: {order: fifo}}");
  private static final int JITTER_SECONDS = 600;

  /**
   * Arrivals come at this part of their time, and with a seed other than 0 up to ten minutes later.
   */
  private record Load(String name, double squeeze, long seed) {
    List<SimulatedJob> apply(List<SimulatedJob> jobs) {
      Random random = new Random(seed);
      return jobs.stream()
          .map(
              job ->
                  new SimulatedJob(
                      job.line(),
                      1_000
                          * ((long) (job.at() / 1_000.0 * squeeze)
                              + (seed == 0 ? 0 : random.nextInt(JITTER_SECONDS))),
                      job.user(),
                      job.spec(),
                      job.runsFor(),
                      job.exitCode(),
                      job.stopsAfter(),
                      job.checkpointEvery(),
                      job.tasks()))
          .sorted(Comparator.comparingLong(SimulatedJob::at))
          .toList();
    }
  }

  private static final List<Load> LOADS =
      List.of(
          new Load("as logged", 1, 0),
          new Load("jittered", 1, 1),
          new Load("squeezed to 0.9", 0.9, 0),
          new Load("squeezed to 0.8", 0.8, 0));

  @Parameters(arity = "1..*", paramLabel = "LOG", description = "In the Standard Workload Format.")
  private List<Path> logs = List.of();

  @Option(names = "--second-half", description = "Only the jobs that the order was not fitted to.")
  private boolean secondHalf;

  @Mixin private Report report = new Report();

  @Override
  public Integer call() throws IOException {
    DoubleSummaryStatistics ratios = new DoubleSummaryStatistics();
    for (Path log : logs) {
      Scenario whole = SwfLog.read(log);
      List<SimulatedJob> jobs =
          whole.jobs().subList(secondHalf ? whole.jobs().size() / 2 : 0, whole.jobs().size());
      for (Load load : LOADS) {
        Scenario scenario = whole.withJobs(load.apply(jobs));
        ratios.accept(Math.log(compare(log.getFileName() + ", " + load.name(), scenario)));
      }
    }
    report.add(
        Figure.of("Slowdown as a part of EASY's, geometric mean", Math.exp(ratios.getAverage()), "")
            .wanting(Target.atMost(0.65)));
    return report.print();
  }

  private double compare(String name, Scenario scenario) {
    Waits ours = new Waits(scenario);
    Waits easy = new Waits(scenario.withConfig(EASY));
    report.add(
        Figure.of(name + ": slowdown", ours.slowdown, "")
            .against("EASY", easy.slowdown)
            .wanting(Target.atMost(0.8)));
    report.add(
        Figure.of(name + ": longest wait", ours.all.getMax(), "h")
            .against("EASY", easy.all.getMax()));
    addMean(name + ": wait of half-machine jobs", ours.wide, easy.wide);
    addMean(name + ": wait of jobs of 4 h or more", ours.lengthy, easy.lengthy);
    return ours.slowdown / easy.slowdown;
  }

  private void addMean(String name, DoubleSummaryStatistics ours, DoubleSummaryStatistics easy) {
    if (easy.getSum() > 0) {
      report.add(Figure.of(name, ours.getAverage(), "h").against("EASY", easy.getAverage()));
    }
  }
}
