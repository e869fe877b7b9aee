package dev.candor.scheduler.control;

import dev.candor.scheduler.state.Cluster;
import dev.candor.scheduler.verdict.Judge;

/**
 * Every way in which the state changes. They are built once, and only the judge remembers anything.
 */
public record Controls(
    JobControl jobs,
    TaskControl tasks,
    NodeControl nodes,
    Starts starts,
    Ends ends,
    OpenJobs openJobs,
    Placeholders placeholders,
    Judge judge,
    WindowControl windows,
    IdleGpuControl idleGpus) {
  public static Controls of(Cluster cluster) {
    JobControl jobs = new JobControl(cluster);
    Starts starts = new Starts(cluster, jobs);
    Judge judge = new Judge(cluster);
    NodeExclusions exclusions = new NodeExclusions(cluster, judge);
    Ends ends = new Ends(cluster, jobs, exclusions, judge);
    return new Controls(
        jobs,
        new TaskControl(cluster, jobs),
        new NodeControl(cluster, jobs, ends, exclusions, judge),
        starts,
        ends,
        new OpenJobs(cluster, jobs, starts),
        new Placeholders(cluster, starts),
        judge,
        new WindowControl(cluster, jobs),
        new IdleGpuControl(cluster, jobs));
  }
}
