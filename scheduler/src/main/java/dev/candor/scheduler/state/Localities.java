package dev.candor.scheduler.state;

import static java.util.Objects.requireNonNull;

import dev.candor.model.job.Topology;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.nodes.Locality;
import dev.candor.scheduler.nodes.Seat;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the demands of jobs with a topology in step with how long they have waited, and where they
 * run.
 */
public final class Localities {
  private record Patience(long until, ActiveJob job) {}

  private final Cluster cluster;
  private final Map<ActiveJob, Patience> byJob = new HashMap<>();
  private final NavigableSet<Patience> byEnd =
      new TreeSet<>(
          Comparator.comparingLong(Patience::until).thenComparingLong(each -> each.job().id()));

  Localities(Cluster cluster) {
    this.cluster = cluster;
  }

  @Nullable Locality of(ActiveJob job) {
    Topology topology = job.spec().options().topology();
    if (topology == null) {
      return null;
    }
    if (topology.patience() != null) {
      return new Locality(
          topology.label(),
          cluster.now() < patienceEnds(job) ? Locality.Firmness.AWAITED : Locality.Firmness.WELCOME,
          null);
    }
    Locality any = new Locality(topology.label(), Locality.Firmness.REQUIRED, null);
    // Pods come one by one, and follow those that have their nodes.
    return job.lifecycle().ownsTasks()
        ? any
        : new Locality(
            any.label(),
            any.firmness(),
            seats(job)
                .map(seat -> any.domainOf(seat.node()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null));
  }

  private Stream<Seat> seats(ActiveJob job) {
    return Stream.concat(
        job.tasks().unfinished().stream()
            .map(ActiveTask::attempt)
            .filter(Objects::nonNull)
            .map(ActiveAttempt::seat),
        cluster.claims().of(job).stream().flatMap(claim -> claim.placement().seats()));
  }

  /** For a job that prefers one domain. */
  public long patienceEnds(ActiveJob job) {
    return job.readySince(cluster.now())
        + requireNonNull(requireNonNull(job.spec().options().topology()).patience()).toMillis();
  }

  /** Comes before a job is filed. */
  void follow(ActiveJob job) {
    if (job.spec().options().topology() != null
        && !job.hasEnded()
        && !Objects.equals(of(job), job.demand(0).key().locality())) {
      cluster.bindDemands(job);
    }
  }

  /** Comes after. */
  void watch(ActiveJob job) {
    Locality locality = job.demand(0).key().locality();
    if (!byJob.isEmpty()) {
      Optional.ofNullable(byJob.remove(job)).ifPresent(byEnd::remove);
    }
    if (locality != null
        && locality.firmness() == Locality.Firmness.AWAITED
        && cluster.shapes().of(job) != null) {
      Patience patience = new Patience(patienceEnds(job), job);
      byJob.put(job, patience);
      byEnd.add(patience);
    }
  }

  /** When some job next gives up waiting for one domain. */
  public long nextMoment() {
    return byEnd.isEmpty() ? ActiveAttempt.NEVER : byEnd.first().until();
  }

  void advance() {
    while (nextMoment() <= cluster.now()) {
      cluster.changed(byEnd.first().job());
    }
  }
}
