package dev.candor.scheduler.explain;

import static java.util.Objects.requireNonNull;

import dev.candor.model.api.LoadView;
import dev.candor.model.api.QueueView;
import dev.candor.model.api.StandingView;
import dev.candor.model.api.WhyView;
import dev.candor.model.budget.BudgetView;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.room.Amounts;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The queues and the load as the API shows them. */
public final class ClusterViews {
  private ClusterViews() {}

  public static List<QueueView> queues(Cluster cluster) {
    Map<Queue, Integer> waiting = new HashMap<>();
    cluster
        .waits()
        .byLeaf()
        .forEach(
            (path, jobs) ->
                cluster
                    .queues()
                    .find(path)
                    .orElseThrow()
                    .line()
                    .forEach(queue -> waiting.merge(queue, jobs, Integer::sum)));
    BudgetViews budgets = new BudgetViews(cluster);
    Borrowing borrowing = new Borrowing(cluster);
    return cluster.queues().all().stream()
        .map(
            queue ->
                view(
                    cluster,
                    queue,
                    waiting.getOrDefault(queue, 0),
                    budgets.of(queue),
                    borrowing.of(queue)))
        .toList();
  }

  private static QueueView view(
      Cluster cluster, Queue queue, int waitingJobs, List<BudgetView> budgets, Resources borrowed) {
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
        queue.isScavenger(),
        queue.guarantee().resources(),
        max.resources(),
        queue.userMax(),
        account.maxRunningJobs(),
        queue.userMaxRunningJobs(),
        queue.namedLimits(),
        queue.terms().defaultResources(),
        cluster.slots().resources(account.used()),
        borrowed,
        account.used().dominantShare(capacity),
        account.standing(capacity, cluster.now()),
        IntStream.range(0, max.size())
            .anyMatch(entry -> account.used().get(max.slot(entry)) > max.value(entry)),
        account.runningJobs(),
        waitingJobs,
        budgets,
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
        cluster.waits().byLeaf().values().stream().mapToInt(Integer::intValue).sum());
  }
}
