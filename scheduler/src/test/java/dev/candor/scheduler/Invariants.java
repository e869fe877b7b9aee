package dev.candor.scheduler;

import dev.candor.model.config.PreemptionRule;
import dev.candor.model.history.ActivityView;
import dev.candor.model.pod.Resident;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.backlog.Shapes;
import dev.candor.scheduler.claims.Claim;
import dev.candor.scheduler.claims.Claims;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.jobs.Attempts;
import dev.candor.scheduler.jobs.Awaited;
import dev.candor.scheduler.jobs.Tasks;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Nodes;
import dev.candor.scheduler.nodes.Packer;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Room;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import dev.candor.scheduler.state.NodeAvailability;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Recomputes the scheduler's counters, indexes and caches from its jobs, tasks and nodes. */
final class Invariants {
  private final Cluster cluster;
  private final List<ActiveAttempt> attempts;

  private Invariants(Cluster cluster) {
    this.cluster = cluster;
    this.attempts =
        cluster.jobs().all().stream().flatMap(job -> job.tasks().attempts().stream()).toList();
  }

  /** For the state that a pass has left. */
  static void checkInvariants(Scheduler scheduler) {
    Invariants check = new Invariants(scheduler.cluster());
    check.attemptIndexes();
    check.cluster.jobs().all().forEach(check::tasks);
    check.cluster.nodes().all().forEach(check::node);
    check.nodeIndexes();
    check.cluster.jobs().all().stream()
        .flatMap(job -> job.demands().stream())
        .flatMap(demand -> Stream.of(demand, demand.withoutWindows()))
        .distinct()
        .forEach(check::demand);
    check.cluster.queues().all().forEach(check::queue);
    check.shapes();
    check.waits();
  }

  /** AssertJ would take most of the time of a seeded run. */
  private static void same(String what, Object cached, Object recomputed) {
    if (!Objects.equals(cached, recomputed)) {
      throw new AssertionError("%s is %s, and recomputed %s".formatted(what, cached, recomputed));
    }
  }

  private static <T> Set<T> set(Stream<T> items) {
    return items.collect(Collectors.toSet());
  }

  private Stream<ActiveAttempt> attempts(Predicate<ActiveAttempt> wanted) {
    return attempts.stream().filter(wanted);
  }

  private void attemptIndexes() {
    Attempts index = cluster.attempts();
    long now = cluster.now();
    same("the number of attempts", index.all().size(), attempts.size());
    same("all attempts", set(index.all().stream()), set(attempts.stream()));
    // A time limit that has passed is noticed only when there is something to decide.
    same(
        "the leaving",
        index.leaving(),
        set(attempts(each -> each.stop() != null || (each.deadline() <= now && each.isLeaving()))));
    same("their flags", index.leaving(), set(attempts(ActiveAttempt::isLeaving)));
    same(
        "the running users",
        index.queueUsers(),
        set(attempts.stream().map(each -> each.job().queueUser())));
    same(
        "any endless",
        index.anyMayNeverEnd(now),
        attempts(each -> each.mayNeverEnd(now) || each.job().lifecycle().isEndless())
            .findAny()
            .isPresent());
    same(
        "the next retry",
        cluster.jobs().nextRetry(),
        cluster.jobs().all().stream()
            .filter(job -> !job.isCancelled())
            .flatMap(job -> job.tasks().unfinished().stream())
            .filter(task -> task.state() == ActiveTask.State.DELAYED)
            .mapToLong(ActiveTask::readyAt)
            .min()
            .orElse(ActiveAttempt.NEVER));
  }

  private void tasks(ActiveJob job) {
    Tasks tasks = job.tasks();
    Function<ActiveTask.State, Set<ActiveTask>> in =
        state -> set(tasks.unfinished().stream().filter(task -> task.state() == state));
    same("running", tasks.running(), in.apply(ActiveTask.State.RUNNING).size());
    same("attempts", tasks.running(), tasks.attempts().size());
    same("claimed", tasks.claimed(), in.apply(ActiveTask.State.CLAIMED).size());
    same("counts as running", job.countsAsRunning(), tasks.running() + tasks.claimed() > 0);
    same("any delayed", tasks.hasAnyDelayed(), !in.apply(ActiveTask.State.DELAYED).isEmpty());
    same(
        "awaited jobs",
        set(job.awaited().ids()),
        set(
            job.job().dependencies().stream()
                .filter(
                    _ ->
                        !job.spec().options().anyDependency()
                            || job.awaited().freeAt() == null
                            || job.awaited().isPostponed())
                .filter(
                    other ->
                        cluster
                            .job(Long.parseLong(other.job()))
                            .filter(live -> !Awaited.isDecided(other, live))
                            .isPresent())
                .map(other -> Long.valueOf(other.job()))));
    for (int group = 0; group < job.demands().size(); group++) {
      int wanted = group;
      int next = job.spec().firstPosition(group) + job.saved().progress().nextTasks().get(group);
      same(
          "ready",
          tasks.hasReady(group),
          (next < job.spec().firstPosition(group + 1)
                  && !job.awaited().holds(job.spec().taskAt(next)))
              || in.apply(ActiveTask.State.READY).stream()
                  .anyMatch(task -> task.group() == wanted));
    }
    same("its asks", job.asks(_ -> true), job.lifecycle().asks(job, _ -> true));
    Claims claims = cluster.claims();
    List<Claim> own = claims.all().stream().filter(claim -> claim.job().equals(job)).toList();
    same("its claims", claims.of(job), set(own.stream().filter(claim -> !claim.isPlaceholder())));
    same(
        "its placeholders",
        claims.placeholdersOf(job),
        set(own.stream().filter(Claim::isPlaceholder)));
    tasks
        .unfinished()
        .forEach(
            task ->
                same(
                    "a task's claim",
                    claims.of(task),
                    own.stream()
                        .filter(claim -> claim.tasks().contains(task))
                        .findAny()
                        .orElse(null)));
  }

  private Stream<Seat> claimedSeats(Predicate<Claim> wanted) {
    return cluster.claims().all().stream()
        .filter(wanted)
        .flatMap(claim -> claim.placement().seats());
  }

  private Room free(KnownNode node) {
    return less(node, attempts.stream().map(ActiveAttempt::seat));
  }

  private Room planned(KnownNode node) {
    return less(
        node,
        Stream.concat(
            attempts(each -> !each.isLeaving()).map(ActiveAttempt::seat), claimedSeats(_ -> true)));
  }

  private Room less(KnownNode node, Stream<Seat> seats) {
    Room room = Room.empty(node.capacity());
    for (Seat seat : seats.filter(each -> each.node().equals(node)).toList()) {
      room = seat.take(room);
    }
    for (Resident pod : cluster.inventory().on(node)) {
      room = room.with(cluster.slots().asked(pod.load()), List.of(), 1);
    }
    return room;
  }

  private List<Object> content(Room room) {
    return List.of(
        IntStream.range(0, cluster.slots().count()).mapToObj(room::free).toList(),
        room.isIdle(),
        LongStream.of(1, 400, 700, 1_000).map(room::gpuInPartsOf).boxed().toList());
  }

  private void node(KnownNode node) {
    same("its index", cluster.nodes().at(node.index()), node);
    same("its name", cluster.nodes().find(node.name()), Optional.of(node));
    same("free room", content(node.free()), content(free(node)));
    same("planned room", content(cluster.claims().planned(node)), content(planned(node)));
    same(
        "its attempts",
        set(cluster.attempts().on(node).stream()),
        set(attempts(each -> each.seat().node().equals(node))));
    same(
        "its claims",
        cluster.claims().on(node),
        set(
            cluster.claims().all().stream()
                .filter(
                    claim ->
                        claim.placement().seats().anyMatch(seat -> seat.node().equals(node)))));
  }

  private Stream<KnownNode> nodes(Predicate<KnownNode> wanted) {
    return cluster.nodes().all().stream().filter(wanted);
  }

  private Resources sum(Stream<Amounts> amounts) {
    return amounts.map(Amounts::resources).reduce(Resources.NONE, Resources::plus).withoutZeros();
  }

  private void same(String what, Tally cached, Stream<Amounts> parts) {
    same(what, cluster.slots().resources(cached), sum(parts));
  }

  private void same(String what, BitSet cached, Predicate<KnownNode> member) {
    same(what, cluster.nodes().among(cached).toList(), nodes(member).toList());
  }

  private void nodeIndexes() {
    Nodes nodes = cluster.nodes();
    same("known capacity", nodes.knownCapacity(), nodes(_ -> true).map(KnownNode::capacity));
    same(
        "live capacity",
        nodes.liveCapacity(),
        nodes(node -> node.node().connected()).map(KnownNode::capacity));
    same(
        "deadlines",
        set(nodes.withDeadline().stream()),
        set(nodes(node -> node.node().drainDeadline() != null)));
    List<KnownNode> ranked = new ArrayList<>();
    nodes.visitRoomiest(ranked::add);
    same(
        "the roomiest",
        ranked,
        nodes(_ -> true)
            .sorted(Comparator.comparingDouble(node -> -free(node).size(nodes.knownCapacity())))
            .toList());
  }

  private void demand(Demand demand) {
    Predicate<KnownNode> suitable = node -> demand.matches(node) && demand.copies(node.empty()) > 0;
    Predicate<KnownNode> usable =
        suitable
            .and(KnownNode::isUp)
            .and(
                node ->
                    demand.key().windows().stream()
                        .noneMatch(window -> window.window().nodes().contains(node.name())));
    same("suitable", demand.suitable(), suitable);
    same("usable", demand.usable(), usable);
    same("roomy", demand.roomy(), usable.and(node -> demand.fits(node.free())));
    same(
        "suitable copies",
        demand.suitableCopies(),
        nodes(suitable).mapToLong(node -> demand.copies(node.empty())).sum());
    same(
        "usable copies",
        demand.usableCopies(),
        nodes(usable).mapToLong(node -> demand.copies(node.empty())).sum());
    same(
        "any free copy",
        demand.freeCopies(1) > 0,
        nodes(usable).anyMatch(node -> demand.fits(node.free())));
    same("usable capacity", demand.usableCapacity(), nodes(usable).map(KnownNode::capacity));
    Tally free = new Tally();
    nodes(usable).forEach(node -> node.free().addTo(free, 1));
    same(
        "free total",
        cluster.slots().resources(demand.freeTotal()),
        cluster.slots().resources(free));
    BitSet vacant = cluster.claims().vacant(demand);
    same(
        "a node that the vacant lack",
        nodes(usable)
            .filter(
                node -> demand.fits(cluster.claims().planned(node)) && !vacant.get(node.index()))
            .toList(),
        List.of());
    Ask one = Ask.one(0, demand);
    same(
        "the best seat",
        Packer.packNow(cluster.nodes(), one, KnownNode::free),
        Packer.pack(cluster.nodes(), one, Demand::usable, KnownNode::free));
    same(
        "the next openings",
        cluster.availability().soonest(demand, 2, _ -> true),
        new NodeAvailability(cluster).soonest(demand, 2, _ -> true));
  }

  private void queue(Queue queue) {
    Stream.concat(Stream.of(queue.account()), queue.users()).forEach(this::account);
    List<ActiveJob> jobs =
        cluster.jobs().all().stream().filter(job -> job.leaf().equals(queue)).toList();
    same("active users", queue.activeUsers(), set(jobs.stream().map(ActiveJob::queueUser)).size());
    for (ActiveJob job : jobs) {
      same(
          "lower priorities",
          queue.runsAnyBelow(job.priority()),
          jobs.stream()
              .anyMatch(other -> other.countsAsRunning() && other.priority() < job.priority()));
    }
  }

  private void account(Account account) {
    Predicate<ActiveJob> counts = job -> account.includes(job.queueUser());
    List<ActiveAttempt> own = attempts(each -> counts.test(each.job())).toList();
    same("its attempts", set(cluster.attempts().under(account)), set(own.stream()));
    same("used", account.used(), own.stream().map(each -> each.seat().charge()));
    same(
        "planned",
        account.planned(),
        Stream.concat(
                own.stream().filter(each -> !each.isLeaving()).map(ActiveAttempt::seat),
                claimedSeats(claim -> counts.test(claim.job())))
            .map(Seat::charge));
    same(
        "live jobs",
        (long) account.liveJobs(),
        cluster.jobs().all().stream().filter(counts).count());
    same(
        "running jobs",
        (long) account.runningJobs(),
        cluster.jobs().all().stream().filter(counts.and(ActiveJob::countsAsRunning)).count());
  }

  private void shapes() {
    Shapes shapes = cluster.shapes();
    Map<Shape.Key, List<ActiveJob>> byKey = new HashMap<>();
    for (ActiveJob job : cluster.jobs().all().stream().sorted(ActiveJob.IN_LINE).toList()) {
      boolean ready =
          job.tasks().waiting() > 0
              && Shapes.gates(job).findAny().isEmpty()
              && !(job.startsAsOne() && job.tasks().claimed() > 0);
      Shape.Key key = ready ? Shapes.key(job, job.tasks()::hasReady) : null;
      same("a job's shape", shapes.of(job) == null ? null : shapes.of(job).key(), key);
      if (key != null) {
        byKey.computeIfAbsent(key, _ -> new ArrayList<>()).add(job);
      }
    }
    same("the number of shapes", shapes.count(), byKey.size());
    same("the shapes", set(shapes.all().map(Shape::key)), byKey.keySet());
    same(
        "the cohorts",
        set(shapes.cohorts().all().stream().flatMap(cohort -> cohort.shapes().stream())),
        set(shapes.all()));
    shapes
        .lines()
        .values()
        .forEach(
            line ->
                line.forEach(
                    (first, shape) -> {
                      List<ActiveJob> jobs = byKey.get(shape.key());
                      same("its place in line", first, jobs.getFirst());
                      same("its size", shape.size(), jobs.size());
                      same("its jobs", shape.firstFew(Integer.MAX_VALUE), jobs);
                      same(
                          "its shortest",
                          shape.shortest(),
                          Collections.min(jobs, Comparator.comparingLong(ActiveJob::span)));
                      same(
                          "its cohort's priority",
                          shape.cohort().highestPriority() >= first.priority()
                              || !first.leaf().runsAnyBelow(first.priority())
                              || !cluster
                                  .config()
                                  .preemptionRules()
                                  .contains(PreemptionRule.PRIORITY),
                          true);
                      shape.key().asks().forEach(this::ask);
                    }));
  }

  private void ask(Ask ask) {
    same(
        "its total",
        ask.total(),
        ask.needs().stream()
            .flatMap(
                need -> Collections.nCopies(need.count(), need.demand().leastCharge()).stream())
            .map(charge -> cluster.slots().asked(cluster.slots().resources(Tally.of(charge)))));
    same(
        "fits now",
        ask.fitsNow(),
        Packer.pack(cluster.nodes(), ask, Demand::usable, KnownNode::free).isPresent());
    if (!ask.mindsNeighbours()) {
      same(
          "fits when empty",
          ask.fitsUsable(),
          Packer.pack(cluster.nodes(), ask, Demand::usable, KnownNode::empty).isPresent());
    }
  }

  private void waits() {
    List<ActiveJob> waiting =
        cluster.jobs().all().stream().filter(job -> job.waits().clock() != null).toList();
    same("waiting by leaf", cluster.waits().byLeaf(), count(waiting, job -> job.leaf().path()));
    count(waiting, job -> job.waits().clock())
        .forEach((clock, jobs) -> same("a clock's jobs", clock.jobs(), jobs));
    same(
        "waiting by reason",
        cluster.waits().byLeafAndReason().stream()
            .collect(
                Collectors.toMap(
                    each -> List.of(each.queue(), each.reason()), ActivityView.Waiting::jobs)),
        count(waiting, job -> List.of(job.leaf().path(), job.waits().reason())));
  }

  private static <K> Map<K, Integer> count(List<ActiveJob> jobs, Function<ActiveJob, K> key) {
    return jobs.stream().collect(Collectors.toMap(key, _ -> 1, Integer::sum));
  }
}
