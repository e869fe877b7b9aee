package dev.candor.scheduler.control;

import dev.candor.scheduler.state.Cluster;

/** Every way in which the state changes. They are built once, and keep no state of their own. */
public record Controls(
    JobControl jobs,
    TaskControl tasks,
    NodeControl nodes,
    Starts starts,
    Ends ends,
    OpenJobs openJobs,
    Placeholders placeholders) {
  public static Controls of(Cluster cluster) {
    JobControl jobs = new JobControl(cluster);
    Starts starts = new Starts(cluster, jobs);
    NodeExclusions exclusions = new NodeExclusions(cluster);
    Ends ends = new Ends(cluster, jobs, exclusions);
    return new Controls(
        jobs,
        new TaskControl(cluster, jobs),
        new NodeControl(cluster, jobs, ends, exclusions),
        starts,
        ends,
        new OpenJobs(cluster, jobs, starts),
        new Placeholders(cluster, starts));
  }
}
