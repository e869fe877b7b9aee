package dev.candor.bench.order;

import dev.candor.model.job.JobStatus;
import dev.candor.model.resource.Resources;
import dev.candor.simulator.Simulation;
import dev.candor.simulator.scenario.Scenario;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;

/** What the jobs of one simulated run have waited. Times are in hours. */
final class Waits {
  private static final double HOUR = (double) Duration.ofHours(1).toMillis();
  private static final long LONG_RUN = Duration.ofHours(4).toMillis();

  final DoubleSummaryStatistics all = new DoubleSummaryStatistics();
  final DoubleSummaryStatistics wide = new DoubleSummaryStatistics();
  final DoubleSummaryStatistics lengthy = new DoubleSummaryStatistics();
  final double slowdown;

  Waits(Scenario scenario) {
    long cores = scenario.nodes().getFirst().resources().get(Resources.CPU);
    slowdown = Simulation.results(scenario, status -> add(status, cores)).meanBoundedSlowdown();
  }

  private void add(JobStatus status, long cores) {
    Long start = status.startedAt();
    Long end = status.endedAt();
    if (start == null || end == null) {
      return;
    }
    double wait = (start - status.job().submittedAt()) / HOUR;
    all.accept(wait);
    if (2 * status.job().spec().groups().getFirst().resources().get(Resources.CPU) >= cores) {
      wide.accept(wait);
    }
    if (end - start >= LONG_RUN) {
      lengthy.accept(wait);
    }
  }
}
