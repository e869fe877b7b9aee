package dev.candor.scheduler.explain;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.NodeCause;
import dev.candor.model.api.WhyView;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.TaskCounts;
import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitReason;
import dev.candor.model.pod.Resident;
import dev.candor.model.text.Words;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Cluster;
import dev.candor.scheduler.jobs.Obstacle;
import dev.candor.scheduler.jobs.Shape;
import dev.candor.scheduler.jobs.Shapes;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Company;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Packer;
import dev.candor.scheduler.pass.Check;
import dev.candor.scheduler.pass.Pass;
import dev.candor.scheduler.preemption.Prospects;
import dev.candor.scheduler.preemption.Ration;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.reservation.Reserver;
import dev.candor.scheduler.room.Room;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the present state says of one waiting job. What the future holds is added on a copy. */
public final class Why {
  private static final int MOST_BLOCKERS = 20;
  private static final int MOST_HOLDERS = 12;

  private final Cluster cluster;
  private final Ration ration;
  private final ActiveJob job;
  private final Reasons reasons;
  private final Wait wait;
  private final @Nullable Obstacle obstacle;

  private Why(Cluster cluster, Ration ration, ActiveJob job) {
    this.ration = ration;
    this.cluster = cluster;
    this.job = job;
    this.reasons = new Reasons(cluster);
    this.wait = reasons.of(job);
    this.obstacle = Reasons.obstacle(job).orElse(null);
  }

  /** For a job that waits. */
  public static WhyView waiting(Cluster cluster, Ration ration, ActiveJob job) {
    return new Why(cluster, ration, job).view();
  }

  /** For a job that has no task left to start. */
  public static WhyView notWaiting(JobStatus status) {
    TaskCounts tasks = status.tasks();
    String state =
        switch (status.state()) {
          case WAITING, RUNNING ->
              "no task is waiting, and %s of %s running".formatted(tasks.running(), tasks.total());
          case SUCCEEDED, FAILED -> "it " + status.state().code();
          case CANCELLED -> "it was cancelled";
        };
    return WhyView.notWaiting(
        status, status.message() == null ? state : state + ": " + status.message());
  }

  private WhyView view() {
    JobStatus status = job.status(wait, cluster.now());
    Line line =
        job.shape() == null || wait.reason() == WaitReason.NO_MATCHING_NODE
            ? null
            : Line.before(cluster, job, MOST_BLOCKERS);
    List<WhyView.Holder> holders = holders();
    List<String> notes = new ArrayList<>();
    WhyView.Outlook outlook = outlook(notes);
    if (job.priority() > 0
        && job.leaf().activeUsers() > 1
        && !cluster.config().grantsPriority(job.leaf().terms())) {
      notes.add(
          "in queue %s, its priority puts it only before other jobs of %s"
              .formatted(job.leaf().path(), job.member().user()));
    }
    boolean preempts =
        obstacle != null
            && !(obstacle instanceof Obstacle.Reserved)
            && Prospects.hasGrounds(cluster, job, obstacle);
    Long forJob = wait.forJob();
    return new WhyView(
        Long.toString(job.id()),
        status.state(),
        wait.reason(),
        preempts
            ? wait.message()
                + "; "
                + Prospects.describe(cluster, ration, job, requireNonNull(obstacle))
            : wait.message(),
        forJob == null ? null : forJob.toString(),
        outlook,
        furtherObstacles(),
        notes,
        blockers(holders, line),
        holders,
        line == null ? null : line.position(),
        line == null ? Map.of() : line.ahead(),
        nodes(),
        status.waited().seconds(),
        null,
        null,
        null,
        List.of(),
        List.of(),
        null);
  }

  private static List<Obstacle> obstaclesOf(Cluster cluster, ActiveJob job) {
    Shape.Key key = Shapes.key(job, job::hasWaiting);
    return key == null
        ? List.of()
        : key.asks().stream().flatMap(ask -> new Check(cluster).all(key, ask).stream()).toList();
  }

  private List<WhyView.Obstacle> furtherObstacles() {
    Stream<WhyView.Obstacle> gates =
        Shapes.gates(job).map(gate -> new WhyView.Obstacle(gate, reasons.message(job, gate)));
    Stream<WhyView.Obstacle> rest =
        job.claims().isEmpty()
            ? obstaclesOf(cluster, job).stream()
                .map(found -> new WhyView.Obstacle(found.reason(), reasons.describe(job, found)))
            : Stream.empty();
    return Stream.concat(gates, rest)
        .distinct()
        .filter(found -> !found.message().equals(wait.message()))
        .toList();
  }

  /**
   * The worst that holds for the job or for any that it depends on. Adds what is not said
   * elsewhere. Null while a pod waits for what only its owner, a controller or the end of another
   * scheduler's pod can bring.
   */
  private WhyView.@Nullable Outlook outlook(List<String> notes) {
    if (job.waits().reason() == WaitReason.GATED
        || job.waits().reason() == WaitReason.VOLUMES
        || job.waits().reason() == WaitReason.GANG_INCOMPLETE) {
      return null;
    }
    WhyView.Outlook worst = WhyView.Outlook.WAITING_HELPS;
    for (ActiveJob each : cluster.withDependencies(job, MOST_BLOCKERS)) {
      WhyView.Outlook own = ownOutlook(each);
      if (own.compareTo(worst) > 0 && !each.equals(job)) {
        notes.add(
            "it depends on %s, which waits (%s): %s"
                .formatted(each, reasons.of(each).reason().code(), reasons.of(each).message()));
      }
      worst = own.compareTo(worst) > 0 ? own : worst;
    }
    List<String> fixtures =
        fixtures(job)
            .map(
                fixture ->
                    fixture
                        + (fixture.spec().service()
                            ? " is a service"
                            : " has run for a day or more with no time limit"))
            .toList();
    if (!fixtures.isEmpty()) {
      notes.add(
          "no room is kept for it, because what is in its way may never end: "
              + Words.list(fixtures, 3));
    }
    if (!isBehindOtherPods()) {
      return worst;
    }
    notes.add(
        "no room is kept for it, because pods that are in no queue, such as those of a DaemonSet, leave too little by themselves");
    return worst == WhyView.Outlook.WAITING_HELPS ? null : worst;
  }

  /** Nothing says whether those will ever end. */
  private boolean isBehindOtherPods() {
    if (!(obstacle instanceof Obstacle.NoRoom || obstacle instanceof Obstacle.Fragmented)) {
      return false;
    }
    Ask ask = requireNonNull(obstacle).ask();
    return ask.needs().getFirst().demand().key().constraints() != null
        && !Packer.fits(cluster.nodes(), ask, Demand::usable, this::leftByOtherPods);
  }

  private Room leftByOtherPods(KnownNode node) {
    Room room = node.empty();
    for (Resident resident : cluster.surroundings().on(node)) {
      if (resident.attempt() == null) {
        room = room.with(cluster.slots().asked(resident.load()), List.of(), 1);
      }
    }
    return room;
  }

  private WhyView.Outlook ownOutlook(ActiveJob each) {
    if (each.waits().reason() == null) {
      return WhyView.Outlook.WAITING_HELPS;
    }
    if (each.waits().reason() == WaitReason.UNSUPPORTED
        || !Warnings.of(cluster, reasons, each).isEmpty()) {
      return WhyView.Outlook.NEVER;
    }
    if (obstaclesOf(cluster, each).stream().anyMatch(Obstacle.NodesUnavailable.class::isInstance)
        || fixtures(each).anyMatch(fixture -> fixture.spec().service())) {
      return WhyView.Outlook.NEEDS_OPERATOR;
    }
    return each.heldBy() == null ? WhyView.Outlook.WAITING_HELPS : WhyView.Outlook.NEEDS_RELEASE;
  }

  /** The jobs behind which no room is kept, when they are why none is kept for this one. */
  private Stream<ActiveJob> fixtures(ActiveJob each) {
    Obstacle found = Reasons.obstacle(each).filter(Obstacle::yieldsToEnds).orElse(null);
    if (found == null
        || cluster.attempts().all().stream().noneMatch(attempt -> attempt.isFixture(cluster.now()))
        || Reserver.couldReserve(cluster, each, found)) {
      return Stream.empty();
    }
    return Holders.inTheWay(cluster, found)
        .filter(attempt -> attempt.isFixture(cluster.now()))
        .map(ActiveAttempt::job)
        .distinct();
  }

  private List<WhyView.Holder> holders() {
    // Room that is kept for another job is not to be had before those in that job's way have gone.
    ActiveJob first = obstacle instanceof Obstacle.Reserved reserved ? reserved.holder() : job;
    Optional<Obstacle> lack = Reasons.obstacle(first);
    if (lack.isPresent()) {
      return Holders.of(cluster, lack.get(), MOST_HOLDERS);
    }
    return Reasons.victims(first)
        .collect(Collectors.groupingBy(ActiveAttempt::job, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .limit(MOST_HOLDERS)
        .map(attempts -> Holders.view(attempts, cluster))
        .toList();
  }

  private List<String> blockers(List<WhyView.Holder> holders, @Nullable Line line) {
    Stream<Long> waitingOnes = job.awaitedJobs().stream();
    if (obstacle instanceof Obstacle.Reserved reserved) {
      waitingOnes = Stream.of(reserved.holder().id());
    } else if (obstacle != null && obstacle.yieldsToEnds() && line != null) {
      waitingOnes = line.rivals().stream().map(ActiveJob::id);
    }
    return Stream.concat(
            holders.stream().map(WhyView.Holder::job), waitingOnes.map(Object::toString))
        .distinct()
        .limit(MOST_BLOCKERS)
        .toList();
  }

  private Map<NodeCause, Integer> nodes() {
    Ask ask = obstacle != null ? obstacle.ask() : job.asks(_ -> true).getFirst();
    Demand demand = Packer.hardestFirst(ask).getFirst().demand();
    Reservations reservations =
        obstacle instanceof Obstacle.Reserved ? Pass.preview(cluster) : new Reservations(cluster);
    Map<NodeCause, Integer> counts = new EnumMap<>(NodeCause.class);
    Company company = Company.of(cluster.nodes(), ask);
    for (KnownNode node : cluster.nodes().all()) {
      counts.merge(
          company.allows(demand, node)
              ? cause(node, demand, reservations.available(node, job, ask))
              : NodeCause.NOT_MATCHING,
          1,
          Integer::sum);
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
