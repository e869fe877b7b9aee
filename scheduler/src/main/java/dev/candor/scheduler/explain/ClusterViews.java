package dev.candor.scheduler.explain;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.LoadView;
import dev.candor.model.api.NodeView;
import dev.candor.model.api.QueueView;
import dev.candor.model.api.StandingView;
import dev.candor.model.api.WhyView;
import dev.candor.model.node.Node;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.Cluster;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.pass.Pass;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Tally;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The nodes and queues as the API shows them. */
public final class ClusterViews {
  private ClusterViews() {}

  public static List<NodeView> nodes(Cluster cluster) {
    Reservations reservations = Pass.preview(cluster);
    return cluster.nodes().byName().stream()
        .map(node -> view(cluster, node, reservations))
        .toList();
  }

  public static NodeView node(Cluster cluster, KnownNode node) {
    return view(cluster, node, Pass.preview(cluster));
  }

  private static NodeView view(Cluster cluster, KnownNode known, Reservations reservations) {
    Node node = known.node();
    Long deadline = node.drainDeadline();
    Tally used = new Tally();
    Collection<ActiveAttempt> attempts = cluster.attempts().on(known);
    attempts.forEach(attempt -> used.add(attempt.seat().charge(), 1));
    cluster
        .surroundings()
        .on(known)
        .forEach(resident -> used.add(cluster.slots().asked(resident.load()), 1));
    NodeView.Reserved reserved =
        cluster.claims().on(known).stream()
            .findFirst()
            .map(claim -> reserved(claim.holder(), cluster.now()))
            .or(
                () ->
                    reservations
                        .on(known)
                        .map(reservation -> reserved(reservation.job(), reservation.moment())))
            .orElse(null);
    return new NodeView(
        known.name(),
        node.state(),
        Instant.ofEpochMilli(node.changedAt()),
        node.message(),
        node.spec().address(),
        node.spec().labels(),
        known.pool().name(),
        node.spec().resources(),
        cluster.slots().resources(used),
        attempts.size(),
        reserved,
        deadline == null ? null : Instant.ofEpochMilli(deadline),
        node.fault(),
        node.spec().abilities().containerRuntime(),
        node.spec().abilities().notEnforced(),
        null);
  }

  private static NodeView.Reserved reserved(ActiveJob job, long at) {
    return new NodeView.Reserved(Long.toString(job.id()), Instant.ofEpochMilli(at));
  }

  public static List<QueueView> queues(Cluster cluster) {
    Map<Queue, Integer> waiting = new HashMap<>();
    cluster
        .waitingJobsByLeaf()
        .forEach(
            (path, jobs) ->
                cluster
                    .queues()
                    .find(path)
                    .orElseThrow()
                    .line()
                    .forEach(queue -> waiting.merge(queue, jobs, Integer::sum)));
    return cluster.queues().all().stream()
        .map(queue -> view(cluster, queue, waiting.getOrDefault(queue, 0)))
        .toList();
  }

  private static QueueView view(Cluster cluster, Queue queue, int waitingJobs) {
    Account account = queue.account();
    Amounts max = account.max();
    Tally capacity = cluster.nodes().liveCapacity();
    return new QueueView(
        queue.path(),
        queue.isLeaf(),
        queue.weight(),
        queue.terms().order(),
        queue.terms().pool(),
        queue.terms().preemptible(),
        queue.guarantee().resources(),
        max.resources(),
        queue.userMax(),
        queue.terms().defaultResources(),
        cluster.slots().resources(account.used()),
        account.used().dominantShare(capacity),
        account.standing(capacity, cluster.now()),
        IntStream.range(0, max.size())
            .anyMatch(entry -> account.used().get(max.slot(entry)) > max.value(entry)),
        account.runningJobs(),
        waitingJobs,
        null);
  }

  public static List<StandingView> standings(Cluster cluster, @Nullable String within) {
    Tally capacity = cluster.nodes().liveCapacity();
    return cluster.queues().all().stream()
        .filter(Queue::isLeaf)
        .filter(
            leaf ->
                within == null
                    || leaf.line().stream().anyMatch(above -> above.path().equals(within)))
        .flatMap(Queue::users)
        .map(
            account ->
                new StandingView(
                    account.queue().path(),
                    requireNonNull(account.user()),
                    cluster.slots().resources(account.used()),
                    account.used().dominantShare(capacity),
                    account.standing(capacity, cluster.now()),
                    account.runningJobs(),
                    account.liveJobs(),
                    null))
        .filter(user -> user.liveJobs() > 0 || user.standing() > 0)
        .toList();
  }

  public static List<WhyView.Holder> jobsOn(Cluster cluster, KnownNode node) {
    return cluster.attempts().on(node).stream()
        .collect(
            Collectors.groupingBy(attempt -> attempt.job().id(), TreeMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(attempts -> Holders.view(attempts, cluster))
        .toList();
  }

  /** Cheap at any size, unlike the lists. */
  public static LoadView load(Cluster cluster) {
    Tally used = new Tally();
    int running = 0;
    for (Queue queue : cluster.queues().all()) {
      if (queue.isLeaf()) {
        used.add(queue.account().used(), 1);
        running += queue.account().runningJobs();
      }
    }
    return new LoadView(
        cluster.nodes().byName().size(),
        cluster.slots().resources(cluster.nodes().liveCapacity()),
        cluster.slots().resources(used),
        running,
        cluster.waitingJobsByLeaf().values().stream().mapToInt(Integer::intValue).sum());
  }
}
