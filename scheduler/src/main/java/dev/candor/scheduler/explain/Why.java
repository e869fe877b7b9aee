package dev.candor.scheduler.explain;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.NodeCause;
import dev.candor.model.api.WhyView;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitReason;
import dev.candor.model.text.Words;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Cluster;
import dev.candor.scheduler.jobs.Obstacle;
import dev.candor.scheduler.jobs.Shape;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Packer;
import dev.candor.scheduler.order.Rank;
import dev.candor.scheduler.pass.Pass;
import dev.candor.scheduler.preemption.Prospects;
import dev.candor.scheduler.reservation.Outlook;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.reservation.Reserver;
import dev.candor.scheduler.room.Room;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The long answer for one waiting job: who is in the way, its place in line, and every node. */
public final class Why {
  private static final int MOST_BLOCKERS = 20;

  private final Cluster cluster;
  private final ActiveJob job;
  private final Wait wait;
  private final @Nullable Obstacle obstacle;

  private Why(Cluster cluster, ActiveJob job) {
    this.cluster = cluster;
    this.job = job;
    this.wait = new Reasons(cluster).of(job);
    this.obstacle = Reasons.obstacle(job).orElse(null);
  }

  /** For a job that waits. */
  public static WhyView waiting(Cluster cluster, ActiveJob job) {
    return new Why(cluster, job).view();
  }

  /** For a job that has no task left to start. */
  public static WhyView notWaiting(JobStatus status) {
    StringJoiner text = new StringJoiner("; ");
    TaskCounts tasks = status.tasks();
    text.add(
        status.state().hasEnded()
            ? "it has ended as " + status.state().code()
            : "no task is waiting, and %s of %s running".formatted(tasks.running(), tasks.total()));
    if (status.message() != null) {
      text.add(status.message());
    }
    if (!status.terminations().isEmpty()) {
      text.add(
          "attempts: "
              + Words.list(
                  status.terminations().entrySet().stream()
                      .map(end -> end.getValue() + " " + end.getKey().code())
                      .toList()));
    }
    return WhyView.notWaiting(status, text.toString());
  }

  private WhyView view() {
    JobStatus status = job.status(wait, cluster.now());
    List<String> notes = new ArrayList<>(Warnings.of(cluster, job));
    notes.removeIf(
        _ ->
            wait.reason() == WaitReason.NO_MATCHING_NODE
                || (obstacle instanceof Obstacle.AtLimit limit && limit.isForGood()));
    String message = wait.message();
    if (obstacle != null && obstacle.yieldsToEnds() && !(obstacle instanceof Obstacle.Reserved)) {
      if (Prospects.hasGrounds(cluster, job, obstacle)) {
        message += "; " + Prospects.describe(cluster, job, obstacle);
      }
      fixtures().ifPresent(notes::add);
    }
    Long forJob = wait.forJob();
    return new WhyView(
        Long.toString(job.id()),
        status.state(),
        wait.reason(),
        message,
        forJob == null ? null : forJob.toString(),
        null,
        List.of(),
        notes,
        blockers()
            .map(ActiveJob::id)
            .distinct()
            .limit(MOST_BLOCKERS)
            .map(id -> Long.toString(id))
            .toList(),
        List.of(),
        position(),
        Map.of(),
        nodes(),
        status.waited().seconds(),
        null,
        null,
        null,
        List.of(),
        List.of());
  }

  private Stream<ActiveJob> blockers() {
    if (wait.reason() == WaitReason.DEPENDENCY) {
      return job.awaitedJobs().stream().flatMap(id -> cluster.job(id).stream());
    }
    if (obstacle instanceof Obstacle.Reserved reserved) {
      return Stream.of(reserved.holder());
    }
    return (obstacle == null ? Reasons.victims(job) : inTheWay(obstacle)).map(ActiveAttempt::job);
  }

  /** The running attempts that hold what the job lacks. */
  private Stream<ActiveAttempt> inTheWay(Obstacle found) {
    return switch (found) {
      case Obstacle.AtLimit limit ->
          limit.isForGood()
              ? Stream.empty()
              : cluster
                  .attempts()
                  .under(limit.account())
                  .filter(
                      attempt ->
                          attempt.seat().charge().get(limit.account().max().slot(limit.entry()))
                              > 0);
      case Obstacle.AtJobCap cap -> cluster.attempts().under(cap.account());
      case Obstacle.Fragmented _, Obstacle.NoRoom _ ->
          cluster
              .nodes()
              .among(found.ask().usable())
              .flatMap(node -> cluster.attempts().on(node).stream());
      case Obstacle.NoMatchingNode _,
          Obstacle.AtMaxParallel _,
          Obstacle.NodesUnavailable _,
          Obstacle.Reserved _ ->
          Stream.empty();
    };
  }

  /** Names the tasks behind which no room is kept, when they are why none is kept for this job. */
  private Optional<String> fixtures() {
    Obstacle found = requireNonNull(obstacle);
    List<ActiveAttempt> fixtures =
        inTheWay(found).filter(attempt -> Outlook.isFixture(attempt, cluster.now())).toList();
    if (fixtures.isEmpty() || Reserver.couldReserve(cluster, job, found)) {
      return Optional.empty();
    }
    List<String> names =
        fixtures.stream()
            .map(ActiveAttempt::job)
            .distinct()
            .map(
                fixture ->
                    fixture
                        + (fixture.spec().service()
                            ? " is a service"
                            : " has run for a day or more with no time limit"))
            .toList();
    return Optional.of(
        "no room is kept for it, because what is in its way may never end: "
            + Words.list(names, 3));
  }

  private @Nullable Integer position() {
    if (job.shape() == null) {
      return null;
    }
    Rank rank = Rank.of(job, cluster);
    return 1
        + (int)
            cluster.shapes().all().stream()
                .filter(
                    shape ->
                        shape.member().leaf().equals(job.leaf())
                            && shape.obstacle().reason() != WaitReason.NO_MATCHING_NODE)
                .flatMap(Shape::jobs)
                .filter(other -> Rank.of(other, cluster).compareTo(rank) < 0)
                .count();
  }

  private Map<NodeCause, Integer> nodes() {
    Ask ask = obstacle == null ? Ask.one(0, job.demand(0)) : obstacle.ask();
    Demand demand = Packer.hardestFirst(ask).getFirst().demand();
    Reservations reservations =
        obstacle instanceof Obstacle.Reserved ? Pass.preview(cluster) : new Reservations(cluster);
    Map<NodeCause, Integer> counts = new EnumMap<>(NodeCause.class);
    for (KnownNode node : cluster.nodes().byName()) {
      counts.merge(cause(node, demand, reservations.available(node, job, ask)), 1, Integer::sum);
    }
    return counts;
  }

  private static NodeCause cause(KnownNode node, Demand demand, Room available) {
    if (!demand.suitable().get(node.index())) {
      return demand.matches(node) ? NodeCause.TOO_SMALL : NodeCause.NOT_MATCHING;
    }
    return switch (node.node().state()) {
      case DOWN -> NodeCause.DOWN;
      case DRAINING -> NodeCause.DRAINING;
      case UP -> {
        if (demand.copies(node.free()) == 0) {
          yield NodeCause.BUSY;
        }
        yield demand.copies(available) == 0 ? NodeCause.RESERVED : NodeCause.FREE;
      }
    };
  }
}
