package dev.candor.scheduler.jobs;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.state.LiveState;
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
    cluster.lastJobId = state.lastJobId();
    state.nodes().forEach(node -> cluster.nodes().put(node, List.of()));
    state.pastUse().forEach(cluster.queues()::restore);

    Map<Long, Clock> clocks = new LinkedHashMap<>();
    state
        .clocks()
        .forEach(clock -> clocks.put(clock.id(), Clock.restore(clock, state.lastAlive(), now)));
    state
        .jobs()
        .forEach(
            live ->
                cluster
                    .enter(live.job())
                    .restore(live.progress(), clocks.get(live.progress().clock())));
    state
        .tasks()
        .forEach(task -> cluster.job(task.job()).orElseThrow().task(task.task()).restore(task));
    state.attempts().forEach(live -> recoverAttempt(cluster, live));
    cluster.jobs().forEach(job -> recoverWaiting(cluster, job));
    cluster.waits.restore(clocks.values(), cluster.jobs(), now).forEach(cluster.outbox::saveLater);
    return cluster;
  }

  private static void recoverAttempt(Cluster cluster, LiveState.LiveAttempt live) {
    Attempt attempt = live.attempt();
    ActiveTask task = cluster.job(attempt.id().job()).orElseThrow().task(attempt.id().task());
    Seat seat =
        new Seat(
            cluster.nodes().find(attempt.node()).orElseThrow(),
            cluster.slots().amounts(attempt.resources()),
            attempt.devices());
    ActiveAttempt active = new ActiveAttempt(task, attempt, seat);
    // At time 0, so that the share counts from the stored row on and not only from now.
    cluster.attempts().add(active, 0);
    active.stop = live.stop();
    if (active.stop != null) {
      cluster.attempts().markLeaving(active);
    }
  }

  private static void recoverWaiting(Cluster cluster, ActiveJob job) {
    boolean parked = job.cancellation != null || (job.spec().gang() && job.running > 0);
    for (ActiveTask task : job.tasks.values()) {
      if (task.state == ActiveTask.State.TAKEN && parked) {
        job.move(task, ActiveTask.State.PARKED);
      } else if (task.state == ActiveTask.State.TAKEN) {
        cluster.requeue(task);
      }
    }
    if (!job.passedOver.isEmpty()) {
      cluster.bindDemands(job);
    }
    cluster.link(job);
    cluster.refile(job);
  }
}
