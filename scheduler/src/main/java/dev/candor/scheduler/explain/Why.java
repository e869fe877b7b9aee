package dev.candor.scheduler.explain;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.NodeCause;
import dev.candor.model.api.WhyView;
import dev.candor.model.job.Wait;
import dev.candor.model.job.WaitReason;
import dev.candor.model.node.TaskRuntime;
import dev.candor.model.pod.Resident;
import dev.candor.model.text.Message;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.backlog.Shapes;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.NeighbourFilter;
import dev.candor.scheduler.nodes.Packer;
import dev.candor.scheduler.pass.FitCheck;
import dev.candor.scheduler.pass.Pass;
import dev.candor.scheduler.preemption.Diagnosis;
import dev.candor.scheduler.preemption.SearchThrottle;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.reservation.Reserver;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.state.Cluster;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Collects the {@link WhyFacts} from the indexes. What takes a look at every attempt is left to a
 * copy.
 */
public final class Why {
  private static final int MOST_BLOCKERS = 20;
  private static final int MOST_HOLDERS = 12;

  private final Cluster cluster;
  private final SearchThrottle throttle;
  private final ActiveJob job;
  private final Reasons reasons;
  private final Wait wait;
  private final @Nullable Obstacle obstacle;

  private Why(Cluster cluster, SearchThrottle throttle, ActiveJob job) {
    this.throttle = throttle;
    this.cluster = cluster;
    this.job = job;
    this.reasons = new Reasons(cluster);
    this.wait = reasons.of(job);
    this.obstacle = reasons.obstacle(job).orElse(null);
  }

  /** For a job that waits. */
  public static WhyFacts waiting(Cluster cluster, SearchThrottle throttle, ActiveJob job) {
    return new Why(cluster, throttle, job).facts();
  }

  /** Why preemption finds no victims for a waiting job. Empty unless it may evict by now. */
  public static Optional<Message> diagnosis(
      Cluster cluster, SearchThrottle throttle, ActiveJob job) {
    return new Reasons(cluster)
        .obstacle(job)
        .filter(obstacle -> Diagnosis.isDue(cluster, job, obstacle))
        .map(obstacle -> Diagnosis.full(cluster, throttle, job, obstacle));
  }

  private WhyFacts facts() {
    QueuePosition line =
        cluster.shapes().of(job) == null || wait.reason() == WaitReason.NO_MATCHING_NODE
            ? null
            : QueuePosition.before(cluster, job, MOST_BLOCKERS);
    List<WhyView.Holder> holders = holders();
    List<Message> notes = new ArrayList<>();
    WhyView.Outlook outlook = outlook(notes);
    List<Message> toFail =
        job.awaited()
            .open()
            .filter(job.job()::hangsOnFailure)
            .map(other -> Long.valueOf(other.job()))
            .distinct()
            .map(Message::job)
            .toList();
    if (!toFail.isEmpty()) {
      notes.add(
          Message.format(
              "it starts only after a failure of %s, so its forecast assumes one; otherwise it is cancelled",
              Message.list(toFail, 3)));
    }
    if (job.priority() > 0
        && job.leaf().activeUsers() > 1
        && !cluster.config().grantsPriority(job.leaf().terms())) {
      notes.add(
          Message.format(
              "in queue %s, its priority puts it ahead of only the other jobs of user %s",
              job.leaf().path(), job.queueUser().user()));
    }
    return new WhyFacts(
        job.status(wait, cluster.now()),
        obstacle == null ? null : Diagnosis.brief(cluster, throttle, job, obstacle),
        obstacle != null && Diagnosis.isDue(cluster, job, obstacle)
            ? cluster.claims().summary()
            : null,
        outlook,
        furtherObstacles(),
        notes,
        blockers(holders, line),
        holders,
        line == null ? null : line.position(),
        line == null ? Map.of() : line.ahead(),
        nodes());
  }

  private static List<Obstacle> obstaclesOf(Cluster cluster, ActiveJob job) {
    Shape.Key key = Shapes.key(job, job.tasks()::hasWaiting);
    return key == null
        ? List.of()
        : key.asks().stream().flatMap(ask -> new FitCheck(cluster).all(key, ask).stream()).toList();
  }

  private List<WhyFacts.Further> furtherObstacles() {
    Stream<WhyFacts.Further> gates =
        Shapes.gates(job).map(gate -> new WhyFacts.Further(gate, reasons.message(job, gate)));
    Stream<WhyFacts.Further> rest =
        cluster.claims().of(job).isEmpty()
            ? obstaclesOf(cluster, job).stream()
                .map(found -> new WhyFacts.Further(found.reason(), reasons.describe(job, found)))
            : Stream.empty();
    return Stream.concat(gates, rest)
        .distinct()
        .filter(found -> !found.message().equals(wait.explanation()))
        .toList();
  }

  /**
   * The worst that holds for the job or for any that it depends on. Adds what is not said
   * elsewhere. Null while a pod waits for what only its owner, a controller or the end of another
   * scheduler's pod can bring.
   */
  private WhyView.@Nullable Outlook outlook(List<Message> notes) {
    if (wait.reason().has(WaitReason.Trait.UNFORESEEABLE)) {
      return null;
    }
    WhyView.Outlook worst = WhyView.Outlook.WAITING_HELPS;
    for (ActiveJob each : cluster.jobs().withDependencies(job, MOST_BLOCKERS)) {
      WhyView.Outlook own = ownOutlook(each);
      if (own.compareTo(worst) > 0 && !each.equals(job)) {
        notes.add(
            Message.format(
                "it depends on %s, which waits (%s): %s",
                each.mention(), reasons.of(each).reason().code(), reasons.of(each).explanation()));
      }
      worst = own.compareTo(worst) > 0 ? own : worst;
    }
    List<Message> endless =
        endlessInTheWay(job).stream()
            .map(
                other ->
                    Message.join(
                        other.mention(),
                        other.lifecycle().isEndless()
                            ? " is a service"
                            : " has run for a day or more with no time limit"))
            .toList();
    if (!endless.isEmpty()) {
      notes.add(
          Message.join(
              "no room is kept for it, because what is in its way may never end: ",
              Message.list(endless, 3)));
    }
    if (!isBehindOtherPods()) {
      return worst;
    }
    notes.add(
        Message.plain(
            "no room is kept for it, because pods that are in no queue, such as those of a DaemonSet, leave too little room even when nothing else runs"));
    return worst == WhyView.Outlook.WAITING_HELPS ? null : worst;
  }

  /** Nothing says whether those will ever end. */
  private boolean isBehindOtherPods() {
    if (!(obstacle instanceof Obstacle.NoRoom || obstacle instanceof Obstacle.Fragmented)) {
      return false;
    }
    Ask ask = requireNonNull(obstacle).ask();
    return ask.needs().getFirst().demand().key().runtime() == TaskRuntime.POD
        && !Packer.fits(cluster.nodes(), ask, Demand::usable, this::leftByOtherPods);
  }

  private Room leftByOtherPods(KnownNode node) {
    Room room = node.empty();
    for (Resident resident : cluster.inventory().on(node)) {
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
    if (obstaclesOf(cluster, each).stream()
            .anyMatch(
                obstacle ->
                    obstacle instanceof Obstacle.NodesUnavailable(Ask ask)
                        && !returnByThemselves(ask))
        || endlessInTheWay(each).stream().anyMatch(other -> other.lifecycle().isEndless())) {
      return WhyView.Outlook.NEEDS_OPERATOR;
    }
    return each.heldBy() == null ? WhyView.Outlook.WAITING_HELPS : WhyView.Outlook.NEEDS_RELEASE;
  }

  /** Whether all that keeps the ask's nodes out of service is a suspension that will end. */
  private boolean returnByThemselves(Ask ask) {
    return ask.needs().stream()
        .flatMap(need -> cluster.nodes().among(need.demand().suitable()))
        .allMatch(known -> known.isUp() || known.node().returnsByItself());
  }

  /** The jobs behind which no room is kept, when they are why none is kept for this one. */
  private Set<ActiveJob> endlessInTheWay(ActiveJob each) {
    Obstacle found = reasons.obstacle(each).filter(Obstacle::yieldsToEnds).orElse(null);
    if (found == null
        || !cluster.attempts().anyMayNeverEnd(cluster.now())
        || Reserver.couldReserve(cluster, each, found)) {
      return Set.of();
    }
    return Holders.inTheWay(
        cluster, found, attempt -> attempt.mayNeverEnd(cluster.now()), Integer.MAX_VALUE);
  }

  private List<WhyView.Holder> holders() {
    // Room that is kept for another job is not to be had before those in that job's way have gone.
    ActiveJob first = wait.forJob() == null ? job : cluster.job(wait.forJob()).orElseThrow();
    Optional<Obstacle> shortfall = reasons.obstacle(first);
    if (shortfall.isPresent()) {
      return Holders.of(cluster, shortfall.get(), MOST_HOLDERS);
    }
    return reasons
        .victims(first)
        .collect(Collectors.groupingBy(ActiveAttempt::job, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .limit(MOST_HOLDERS)
        .map(attempts -> Holders.view(attempts, cluster))
        .toList();
  }

  private List<String> blockers(List<WhyView.Holder> holders, @Nullable QueuePosition line) {
    Stream<Long> waitingOnes = job.awaited().ids();
    if (obstacle instanceof Obstacle.Reserved reserved) {
      waitingOnes = Stream.ofNullable(reserved.forJob());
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
    NeighbourFilter neighbours = NeighbourFilter.of(cluster.nodes(), ask);
    BitSet roomy = demand.roomy();
    BitSet rest = new BitSet();
    rest.set(0, cluster.nodes().all().size());
    if (!demand.mindsNeighbours()) {
      // On a full cluster these are nearly all, and need no look.
      BitSet busy = (BitSet) demand.usable().clone();
      busy.andNot(roomy);
      rest.andNot(busy);
      counts.compute(NodeCause.BUSY, (_, _) -> busy.isEmpty() ? null : busy.cardinality());
    }
    cluster
        .nodes()
        .among(rest)
        .forEach(
            node ->
                counts.merge(
                    neighbours.allows(demand, node)
                        ? cause(node, demand, () -> reservations.available(node, job, ask))
                        : NodeCause.NOT_MATCHING,
                    1,
                    Integer::sum));
    return counts;
  }

  private static NodeCause cause(KnownNode node, Demand demand, Supplier<Room> available) {
    if (!demand.suitable().get(node.index())) {
      return demand.matches(node) ? NodeCause.TOO_SMALL : NodeCause.NOT_MATCHING;
    }
    return switch (node.node().state()) {
      case DOWN -> NodeCause.DOWN;
      case DRAINING -> NodeCause.DRAINING;
      case UP -> {
        if (!demand.isOpen(node)) {
          yield NodeCause.WINDOW;
        }
        if (!demand.fits(node.free())) {
          yield NodeCause.BUSY;
        }
        yield demand.fits(available.get()) ? NodeCause.FREE : NodeCause.RESERVED;
      }
    };
  }
}
