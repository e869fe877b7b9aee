package dev.candor.scheduler.state;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.state.LiveState;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.jobs.ActiveWaitClock;
import dev.candor.scheduler.nodes.Seat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Builds the scheduler's state from the stored rows. Claims are not stored: a claimant finds its
 * victims already stopping, and claims their room again without stopping more.
 */
public final class Recovery {
  private Recovery() {}

  public static Cluster recover(LiveState state, long epoch, long time) {
    long now = Math.max(time, state.latestMoment());
    Cluster cluster = new Cluster(state.config(), epoch, now);
    cluster.jobs().skipIds(state.lastJobId());
    state.nodes().forEach(node -> cluster.nodes().put(node, List.of()));
    state.attestations().forEach(cluster.queues().directory()::put);
    state.spending().forEach(cluster.budgets()::restore);
    state.pastUse().forEach(cluster.queues()::restore);
    state.windows().forEach(cluster.windows()::put);

    Map<Long, ActiveWaitClock> clocks = new LinkedHashMap<>();
    state
        .clocks()
        .forEach(
            clock ->
                clocks.put(clock.id(), ActiveWaitClock.restore(clock, state.lastAlive(), now)));
    state
        .jobs()
        .forEach(
            live ->
                cluster
                    .enter(live.job())
                    .restore(live.progress(), clocks.get(live.progress().clock())));
    state
        .tasks()
        .forEach(
            task -> cluster.job(task.job()).orElseThrow().tasks().get(task.task()).restore(task));
    state.attempts().forEach(live -> recoverAttempt(cluster, live));
    cluster.recountBudgets();
    cluster.jobs().all().forEach(job -> recoverWaiting(cluster, job));
    cluster
        .waits()
        .restore(clocks.values(), cluster.jobs().all(), now)
        .forEach(cluster.outbox()::saveLater);
    return cluster;
  }

  private static void recoverAttempt(Cluster cluster, LiveState.LiveAttempt live) {
    Attempt attempt = live.attempt();
    ActiveTask task =
        cluster.job(attempt.id().job()).orElseThrow().tasks().get(attempt.id().task());
    Seat seat =
        new Seat(
            cluster.nodes().find(attempt.node()).orElseThrow(),
            cluster.slots().amounts(attempt.resources()),
            attempt.devices());
    ActiveAttempt active = new ActiveAttempt(task, attempt, seat);
    // At time 0, so that the share counts from the stored row on and not only from now.
    cluster.attempts().add(active, 0);
    cluster.attempts().setStop(active, live.stop());
  }

  private static void recoverWaiting(Cluster cluster, ActiveJob job) {
    cluster.jobs().link(job, cluster.now());
    boolean parked =
        job.isCancelled() || (job.lifecycle().parksEndedTasks() && job.tasks().running() > 0);
    for (ActiveTask task : job.tasks().unfinished()) {
      if (task.state() == ActiveTask.State.TAKEN && parked) {
        task.moveTo(ActiveTask.State.PARKED);
      } else if (task.state() == ActiveTask.State.TAKEN) {
        cluster.jobs().requeue(task, cluster.now());
      }
    }
    if (!job.passedOver().isEmpty()) {
      cluster.bindDemands(job);
    }
    cluster.refile(job);
  }
}
