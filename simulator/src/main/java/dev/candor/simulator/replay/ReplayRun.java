package dev.candor.simulator.replay;

import dev.candor.model.history.PastJob;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.text.Durations;
import dev.candor.simulator.Simulation;
import dev.candor.simulator.Watcher;
import dev.candor.simulator.report.Report;
import dev.candor.simulator.scenario.Scenario;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One run of a history's scenario.
 *
 * @param waits of each job that was accepted, by its real id
 */
record ReplayRun(Report report, Map<String, WaitTotals> waits) {
  static ReplayRun of(Scenario scenario, Watcher watcher) {
    Map<String, WaitTotals> waits = new HashMap<>();
    Report report =
        Simulation.results(
            scenario, status -> waits.put(status.job().spec().name(), status.waited()), watcher);
    return new ReplayRun(report, waits);
  }

  boolean accepted(PastJob job) {
    return waits.containsKey(job.id());
  }

  WaitTotals waited(List<PastJob> jobs) {
    return jobs.stream()
        .map(job -> waits.getOrDefault(job.id(), WaitTotals.NONE))
        .reduce(WaitTotals.NONE, WaitTotals::plus);
  }

  static double meanSeconds(long millis, List<PastJob> jobs) {
    return Durations.seconds(millis) / Math.max(1, jobs.size());
  }
}
