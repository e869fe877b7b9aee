package dev.candor.scheduler.explain;

import dev.candor.model.api.WhyView;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Cluster;
import dev.candor.scheduler.jobs.Obstacle;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Need;
import dev.candor.scheduler.room.Tally;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The running jobs that hold what a waiting one lacks. */
final class Holders {
  private Holders() {}

  /** The attempts in the way, beginning on the nodes that are nearest to having room. */
  static Stream<ActiveAttempt> inTheWay(Cluster cluster, Obstacle obstacle) {
    Stream<ActiveAttempt> suspects =
        switch (obstacle) {
          case Obstacle.AtLimit limit ->
              limit.isForGood() ? Stream.empty() : cluster.attempts().under(limit.account());
          case Obstacle.AtJobCap cap -> cluster.attempts().under(cap.account());
          case Obstacle.Fragmented _, Obstacle.Constrained _, Obstacle.NoRoom _ ->
              roomiestFirst(cluster, obstacle)
                  .flatMap(node -> cluster.attempts().on(node).stream());
          case Obstacle.NoMatchingNode _,
              Obstacle.Blocked _,
              Obstacle.AtMaxParallel _,
              Obstacle.NodesUnavailable _,
              Obstacle.Reserved _ ->
              Stream.empty();
        };
    return suspects.filter(holdsWhatIsLacking(obstacle));
  }

  /** Only the first few are wanted, so they are drawn from a heap. */
  private static Stream<KnownNode> roomiestFirst(Cluster cluster, Obstacle obstacle) {
    record Scored(KnownNode node, double room) {}
    PriorityQueue<Scored> heap =
        new PriorityQueue<>(
            Comparator.comparingDouble(Scored::room)
                .reversed()
                .thenComparingInt(scored -> scored.node().index()));
    cluster
        .nodes()
        .among(obstacle.ask().usable())
        .forEach(
            node -> heap.add(new Scored(node, node.free().size(cluster.nodes().knownCapacity()))));
    return Stream.generate(heap::remove).limit(heap.size()).map(Scored::node);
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
    return inTheWay(cluster, obstacle)
        .map(ActiveAttempt::job)
        .distinct()
        .limit(most)
        .map(job -> view(job.attempts().stream().filter(holds).toList(), cluster))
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
        job.spec().service()
            ? ActiveAttempt.NEVER
            : attempts.stream().mapToLong(ActiveAttempt::deadline).max().orElseThrow();
    return new WhyView.Holder(
        Long.toString(job.id()),
        job.spec().name(),
        job.member().user(),
        job.leaf().path(),
        attempts.size(),
        cluster.slots().resources(held),
        end == ActiveAttempt.NEVER ? null : Instant.ofEpochMilli(end));
  }
}
