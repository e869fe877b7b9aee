package dev.candor.scheduler.explain;

import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.pass.FitCheck;
import dev.candor.scheduler.state.Cluster;
import java.util.List;
import java.util.stream.Stream;

/** Why a job can never start as things stand, whatever it happens to wait for now. */
public final class Warnings {
  private Warnings() {}

  public static List<String> of(Cluster cluster, Reasons reasons, ActiveJob job) {
    FitCheck check = new FitCheck(cluster);
    return job.asks(group -> job.lifecycle().ownsTasks() || job.tasks().hasWaiting(group)).stream()
        .flatMap(ask -> Stream.ofNullable(check.lasting(job, ask)))
        .map(obstacle -> "it can never start as things stand: " + reasons.lasting(job, obstacle))
        .distinct()
        .toList();
  }
}
