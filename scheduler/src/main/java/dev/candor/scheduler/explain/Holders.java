package dev.candor.scheduler.explain;

import dev.candor.model.api.WhyView;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Need;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.time.Instant;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The running jobs that hold what a waiting one lacks. */
final class Holders {
  private Holders() {}

  /**
   * The first jobs with such an attempt in the way, from the nodes that are nearest to having room.
   */
  static Set<ActiveJob> inTheWay(
      Cluster cluster, Obstacle obstacle, Predicate<ActiveAttempt> wanted, int most) {
    Set<ActiveJob> found = new LinkedHashSet<>();
    Predicate<ActiveAttempt> holds = wanted.and(holdsWhatIsLacking(obstacle));
    Consumer<Stream<ActiveAttempt>> search =
        attempts ->
            attempts
                .takeWhile(_ -> found.size() < most)
                .filter(holds)
                .forEachOrdered(attempt -> found.add(attempt.job()));
    switch (obstacle) {
      case Obstacle.AtLimit limit ->
          search.accept(
              limit.isForGood() ? Stream.empty() : cluster.attempts().under(limit.account()));
      case Obstacle.AtJobCap cap -> search.accept(cluster.attempts().under(cap.account()));
      case Obstacle.Fragmented _, Obstacle.Constrained _, Obstacle.NoRoom _ -> {
        BitSet usable = obstacle.ask().usable();
        cluster
            .nodes()
            .visitRoomiest(
                node -> {
                  if (usable.get(node.index())) {
                    search.accept(cluster.attempts().on(node).stream());
                  }
                  return found.size() < most;
                });
      }
      case Obstacle.Windowed windowed ->
          found.addAll(inTheWay(cluster, windowed.elsewhere(), wanted, most));
      case Obstacle.NoMatchingNode _,
          Obstacle.Blocked _,
          Obstacle.Capped _,
          Obstacle.OverBudget _,
          Obstacle.NodesUnavailable _,
          Obstacle.Reserved _ -> {}
    }
    return found;
  }

  private static Predicate<ActiveAttempt> holdsWhatIsLacking(Obstacle obstacle) {
    if (obstacle instanceof Obstacle.AtLimit limit) {
      return attempt -> attempt.seat().charge().get(limit.account().max().slot(limit.entry())) > 0;
    }
    if (obstacle instanceof Obstacle.AtJobCap) {
      return _ -> true;
    }
    return attempt ->
        obstacle.ask().needs().stream()
            .map(Need::demand)
            .anyMatch(
                demand -> {
                  KnownNode node = attempt.seat().node();
                  return demand.usable().get(node.index())
                      && !attempt.seat().charge().among(demand.scarce(node, node.free())).isEmpty();
                });
  }

  /** Some of their jobs, those that will have left soonest first. */
  static List<WhyView.Holder> of(Cluster cluster, Obstacle obstacle, int most) {
    Predicate<ActiveAttempt> holds = holdsWhatIsLacking(obstacle);
    return inTheWay(cluster, obstacle, _ -> true, most).stream()
        .map(job -> view(job.tasks().attempts().stream().filter(holds).toList(), cluster))
        .sorted(
            Comparator.comparing(
                holder -> Objects.requireNonNullElse(holder.latestEnd(), Instant.MAX)))
        .toList();
  }

  /** For attempts of one job. */
  static WhyView.Holder view(List<ActiveAttempt> attempts, Cluster cluster) {
    ActiveJob job = attempts.getFirst().job();
    Tally held = new Tally();
    attempts.forEach(attempt -> held.add(attempt.seat().charge(), 1));
    long end =
        job.lifecycle().isEndless()
            ? ActiveAttempt.NEVER
            : attempts.stream().mapToLong(ActiveAttempt::deadline).max().orElseThrow();
    return new WhyView.Holder(
        Long.toString(job.id()),
        job.spec().name(),
        job.queueUser().user(),
        job.leaf().path(),
        attempts.size(),
        cluster.slots().resources(held),
        end == ActiveAttempt.NEVER ? null : Instant.ofEpochMilli(end));
  }
}
