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
 * @param from when the clock starts; jobs that arrived earlier are already under way
 * @param skipRefused whether the run goes on past a job or configuration that is refused
 */
public record Scenario(
    Config config,
    List<NodeSpec> nodes,
    List<SimulatedJob> jobs,
    List<Change> changes,
    long until,
    int skipped,
    long from,
    Background background,
    boolean skipRefused) {
  public static final long NEVER = Long.MAX_VALUE;

  /** A cluster with no past. */
  public Scenario(
      Config config,
      List<NodeSpec> nodes,
      List<SimulatedJob> jobs,
      List<Change> changes,
      long until,
      int skipped) {
    this(config, nodes, jobs, changes, until, skipped, 0, Background.NONE, false);
  }

  public Scenario withConfig(Config other) {
    return new Scenario(other, nodes, jobs, changes, until, skipped, from, background, skipRefused);
  }

  public Scenario withJobs(List<SimulatedJob> others) {
    return new Scenario(
        config, nodes, others, changes, until, skipped, from, background, skipRefused);
  }

  public Scenario withCluster(List<NodeSpec> otherNodes, List<Change> otherChanges) {
    return new Scenario(
        config, otherNodes, jobs, otherChanges, until, skipped, from, background, skipRefused);
  }
}
