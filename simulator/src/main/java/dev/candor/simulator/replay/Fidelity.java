package dev.candor.simulator.replay;

import dev.candor.model.history.History;
import dev.candor.model.history.PastJob;
import dev.candor.model.job.WaitReason;
import dev.candor.simulator.report.Report;
import java.util.List;

/**
 * How near a replay under the cluster's own configurations and nodes comes to what happened.
 *
 * @param faithful whether the two means are within 5% of each other
 * @param schedulerDownSeconds the part of the real mean during which no server ran, which a replay
 *     leaves out
 * @param simulated that replay's report, as {@code candor simulate} gives it
 */
public record Fidelity(
    double realMeanWaitSeconds,
    double replayedMeanWaitSeconds,
    boolean faithful,
    double schedulerDownSeconds,
    Report simulated) {
  private static final double TOLERANCE = 0.05;

  /** Where nothing had to wait, a server's own few milliseconds are all of the real mean. */
  private static final double NEGLIGIBLE_SECONDS = 0.01;

  static Fidelity of(History history, ReplayRun played) {
    List<PastJob> jobs = history.jobs();
    Period period = Period.of(history);
    double real =
        ReplayRun.meanSeconds(
            jobs.stream().mapToLong(job -> RealWait.millis(job, period)).sum(), jobs);
    double replayed = ReplayRun.meanSeconds(played.waited(jobs).total(), jobs);
    long down =
        jobs.stream()
            .mapToLong(
                job ->
                    Period.millis(job.waitedSeconds().getOrDefault(WaitReason.SCHEDULER_DOWN, 0.0)))
            .sum();
    return new Fidelity(
        real,
        replayed,
        Math.abs(replayed - real) <= Math.max(NEGLIGIBLE_SECONDS, TOLERANCE * real),
        Math.min(real, ReplayRun.meanSeconds(down, jobs)),
        played.report());
  }
}
