package dev.candor.simulator.scenario;

import dev.candor.model.config.Config;
import dev.candor.model.node.NodeSpec;
import java.util.List;

/**
 * A cluster and what happens to it. Times are milliseconds from the start.
 *
 * @param jobs in order of arrival, each after those it depends on
 * @param changes in order of time
 * @param until {@link #NEVER} to run until nothing more can happen
 * @param skipped rows of a log that describe no runnable job
 */
public record Scenario(
    Config config,
    List<NodeSpec> nodes,
    List<SimulatedJob> jobs,
    List<Change> changes,
    long until,
    int skipped) {
  public static final long NEVER = Long.MAX_VALUE;

  public Scenario withConfig(Config other) {
    return new Scenario(other, nodes, jobs, changes, until, skipped);
  }
}
