package dev.candor.scheduler.verdict;

import dev.candor.model.state.PassedOver;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.state.Cluster;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Keeps a job off a node where its tasks fail in a row, for a while. It takes no proof, since it
 * costs only that job.
 */
public final class Avoidances {
  private static final int SHORTEST_STREAK = 3;

  /** How seldom a job that also fails by itself may have such a streak by chance. */
  private static final double BY_CHANCE = 0.002;

  private static final long FIRST_PERIOD = Duration.ofMinutes(10).toMillis();

  private final Cluster cluster;
  private final Evidence evidence;
  private final Set<ActiveJob> avoiding = new LinkedHashSet<>();

  Avoidances(Cluster cluster, Evidence evidence) {
    this.cluster = cluster;
    this.evidence = evidence;
    cluster.jobs().all().stream().filter(Avoidances::avoidsAny).forEach(avoiding::add);
  }

  private static boolean avoidsAny(ActiveJob job) {
    return !job.passedOver().isEmpty()
        && job.passedOver().stream().anyMatch(pass -> pass.until() != null);
  }

  /**
   * The job's failures in a row on this one's node, if they are too many for chance, and it fares
   * better elsewhere. What it met on most of its nodes says nothing of this one.
   */
  List<Failure> streak(Failure last, KnownNode node) {
    List<Failure> all =
        evidence.on(last.node()).of(last.track).stream()
            .filter(failure -> failure.endedAt > last.track.widespreadAt())
            .toList();
    if (all.size() < SHORTEST_STREAK) {
      return List.of();
    }
    long median = all.stream().mapToLong(Failure::ran).sorted().toArray()[all.size() / 2];
    long survivor =
        evidence.lastSurvivingStart(
            node,
            2 * median,
            other -> other.job().id() == last.attempt.id().job() && other.group() == last.group);
    List<Failure> streak =
        all.stream().filter(failure -> failure.attempt.startedAt() > survivor).toList();
    return streak.size() >= SHORTEST_STREAK
            && StrictMath.pow(last.track.ownFailureRate(), streak.size()) < BY_CHANCE
            && (evidence.faresBetterElsewhere(last, median) || followsOthers(last))
        ? streak
        : List.of();
  }

  /**
   * On a full cluster, a job may get no other node than the sick one. Then the experience of others
   * must do.
   */
  private boolean followsOthers(Failure last) {
    return evidence.longestElsewhere(last) == 0
        && evidence
            .on(last.node())
            .sinceSuccess()
            .anyMatch(
                other ->
                    !other.track.equals(last.track)
                        && evidence.faresBetterElsewhere(other, other.ran()));
  }

  /**
   * Each further failure of the streak makes the period four times as long. Half of the job's nodes
   * are always left.
   */
  void avoid(ActiveJob job, int group, KnownNode node, int streak) {
    Demand demand = job.demand(group);
    int avoided = demand.key().avoided().size();
    if (demand.usable().get(node.index()) && demand.usable().cardinality() - 1 > avoided) {
      long period = FIRST_PERIOD << (2 * (streak - SHORTEST_STREAK));
      job.passOver(new PassedOver(group, node.name(), null, cluster.now() + period));
      cluster.claims().removeAll(cluster.claims().of(job));
      cluster.rebind(job);
      avoiding.add(job);
    }
  }

  /** Ends those whose time is over, and all if the job would otherwise have too few nodes. */
  public void review(ActiveJob job) {
    if (!avoiding.contains(job)) {
      return;
    }
    boolean all =
        !cluster.config().blameNodes()
            || job.asks(_ -> true).stream().anyMatch(ask -> !ask.fitsUsable());
    if (job.dropPassedOver(
        pass -> pass.until() != null && (all || pass.until() <= cluster.now()))) {
      cluster.rebind(job);
    }
  }

  /** No job avoids the node any longer. */
  void end(KnownNode node) {
    for (ActiveJob job : avoiding) {
      if (!job.hasEnded()
          && job.dropPassedOver(pass -> pass.until() != null && pass.node().equals(node.name()))) {
        cluster.rebind(job);
      }
    }
  }

  /** Reviews every job. Returns when the next is over. */
  long review() {
    if (avoiding.isEmpty()) {
      return ActiveAttempt.NEVER;
    }
    avoiding.removeIf(ActiveJob::hasEnded);
    avoiding.forEach(this::review);
    avoiding.removeIf(job -> !avoidsAny(job));
    return avoiding.stream()
        .flatMap(job -> job.passedOver().stream())
        .map(PassedOver::until)
        .filter(Objects::nonNull)
        .min(Long::compare)
        .orElse(ActiveAttempt.NEVER);
  }
}
