package dev.candor.scheduler.state;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.node.Node;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.TaskProgress;
import dev.candor.scheduler.backlog.Shape;
import dev.candor.scheduler.budget.Ledger;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.jobs.RunHistory;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.RecentRequests;
import dev.candor.scheduler.queues.QueueUser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * As much of the state as decides the near future.
 *
 * @param checkpoints of the attempts that have saved one
 * @param horizon where a deep backlog is left out, the last job before each gap. Once one of these
 *     starts, a copy no longer does what the original would
 * @param whole whether every live job is here
 */
public record FrozenState(
    LiveState state,
    Map<AttemptId, Long> checkpoints,
    List<Streak> streaks,
    List<Served> served,
    RunHistory runs,
    RecentRequests requests,
    Set<Long> horizon,
    boolean whole,
    long clockOffset,
    long origin,
    PodInventory.Frozen inventory) {
  private static final int MOST_WAITING = 10_000;

  /** Past that, about this many are kept: a copy must leave time for playing it. */
  private static final int FRONT = 2_000;

  /** A leaf's latest starts that were all one user's. */
  public record Streak(String queue, String user, int starts) {}

  /** What a user has been given since they began to wait. */
  public record Served(String queue, String user, double millis) {}

  /** Right after a pass. The subject and all that it depends on are kept, however deep they lie. */
  public static FrozenState of(Cluster cluster, @Nullable ActiveJob subject) {
    Set<Long> horizon = new HashSet<>();
    int waiting = cluster.waits().byLeaf().values().stream().mapToInt(Integer::intValue).sum();
    Collection<ActiveJob> jobs =
        waiting <= MOST_WAITING ? cluster.jobs().all() : front(cluster, subject, horizon);
    List<LiveState.LiveJob> saved = new ArrayList<>(jobs.size());
    List<TaskProgress> tasks = new ArrayList<>();
    for (ActiveJob job : jobs) {
      saved.add(job.saved());
      for (ActiveTask task : job.tasks().unfinished()) {
        if (task.isStored()) {
          tasks.add(task.progress());
        }
      }
    }
    List<LiveState.LiveAttempt> attempts = new ArrayList<>();
    Map<AttemptId, Long> checkpoints = new HashMap<>();
    for (ActiveAttempt attempt : cluster.attempts().all()) {
      attempts.add(new LiveState.LiveAttempt(attempt.attempt(), attempt.stop()));
      if (attempt.hasCheckpoint()) {
        checkpoints.put(attempt.attempt().id(), attempt.savedAt());
      }
    }
    List<Node> nodes = cluster.nodes().all().stream().map(KnownNode::node).toList();
    List<Streak> streaks =
        cluster.queues().all().stream()
            .map(
                queue ->
                    new Streak(
                        queue.path(), queue.lastStarter(), queue.startsInARow(queue.lastStarter())))
            .toList();
    return new FrozenState(
        new LiveState(
            cluster.config(),
            cluster.jobs().lastId(),
            0,
            nodes,
            saved,
            tasks,
            attempts,
            List.of(),
            cluster.queues().pastUse(),
            cluster.windows().saved(),
            cluster.queues().directory().attestations(),
            cluster.budgets().used().map(Ledger::spending).toList()),
        checkpoints,
        streaks,
        jobs.stream()
            .map(ActiveJob::queueUser)
            .filter(QueueUser::isWaiting)
            .distinct()
            .map(each -> new Served(each.leaf().path(), each.user(), each.served()))
            .toList(),
        cluster.runs().copy(),
        cluster.nodes().scorer().recent().copy(),
        horizon,
        waiting <= MOST_WAITING,
        cluster.clockOffset(),
        cluster.origin(),
        cluster.inventory().freeze());
  }

  /** The jobs that run, and the first few of each shape. */
  private static Set<ActiveJob> front(
      Cluster cluster, @Nullable ActiveJob subject, Set<Long> horizon) {
    Set<ActiveJob> jobs = new LinkedHashSet<>();
    cluster.attempts().all().forEach(attempt -> jobs.add(attempt.job()));

    int depth = Math.max(1, FRONT / Math.max(1, cluster.shapes().count()));
    for (Shape shape : cluster.shapes().all().toList()) {
      List<ActiveJob> first = shape.firstFew(depth);
      jobs.addAll(first);
      if (shape.size() > depth) {
        horizon.add(first.getLast().id());
      }
    }
    if (subject != null) {
      jobs.addAll(cluster.jobs().withDependencies(subject, Integer.MAX_VALUE));
    }
    // Without those that it follows task by task, all of a job's tasks would seem free.
    Deque<ActiveJob> unvisited = new ArrayDeque<>(jobs);
    while (!unvisited.isEmpty()) {
      unvisited.remove().awaited().taskByTask().stream().filter(jobs::add).forEach(unvisited::add);
    }
    return jobs;
  }

  public Cluster restore(long epoch, long now) {
    Cluster cluster = Recovery.recover(state, epoch, now);
    cluster.nodes().scorer().adopt(requests.copy());
    cluster.setClockOffset(clockOffset);
    cluster.setOrigin(origin);
    cluster.setRuns(runs.copy());
    served.forEach(
        each ->
            cluster
                .queues()
                .find(each.queue())
                .orElseThrow()
                .queueUser(each.user())
                .serve(each.millis()));
    cluster.inventory().restore(inventory);
    checkpoints.forEach(
        (id, at) -> cluster.checkpointed(cluster.attempts().find(id).orElseThrow(), at));
    streaks.forEach(
        streak ->
            cluster
                .queues()
                .find(streak.queue())
                .orElseThrow()
                .noteStarts(streak.user(), streak.starts()));
    return cluster;
  }
}
