package dev.candor.simulator.scenario;

import dev.candor.model.job.JobSpec;
import java.util.SortedMap;

/**
 * A job, and how each of its tasks behaves.
 *
 * @param line where its file describes it
 * @param runsFor how much work a task has, or {@link Scenario#NEVER}
 * @param stopsAfter how long a task takes to obey SIGTERM
 * @param checkpointEvery or {@link Scenario#NEVER}; a rerun resumes from the last checkpoint
 * @param tasks by number, those that differ from the rest
 */
public record SimulatedJob(
    int line,
    long at,
    String user,
    JobSpec spec,
    long runsFor,
    int exitCode,
    long stopsAfter,
    long checkpointEvery,
    SortedMap<Integer, SimulatedTask> tasks) {
  public SimulatedTask task(int number) {
    return tasks.getOrDefault(number, SimulatedTask.PLAIN);
  }
}
