package dev.candor.scheduler.verdict;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.Blame;
import dev.candor.model.attempt.Termination;
import dev.candor.model.attempt.Verdict;
import dev.candor.model.event.Event;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.jobs.Lifecycle;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.state.Cluster;
import java.util.List;
import java.util.Optional;

/** Gives and revises verdicts, and gives back what a node's fault has cost. */
record Verdicts(Cluster cluster) {
  /** Returns whether the task runs again with no retry spent. */
  boolean give(Failure failure, ActiveTask task, Termination end, Blame blame, String evidence) {
    boolean excused = blame == Blame.NODE && end.spendsRetry() && mayExcuse(task);
    if (excused) {
      task.countLoss();
    }
    failure.setSpentRetry(end.spendsRetry() && !excused);
    put(failure, new Verdict(blame, evidence, excused));
    return excused;
  }

  private boolean mayExcuse(ActiveTask task) {
    return cluster.config().blameNodes()
        && task.job().lifecycle().rerunsTasks()
        && task.losses() + 1 < Lifecycle.MAX_LOSSES;
  }

  /**
   * A node that is proved to be at fault stays so. A task that has failed for good is not brought
   * back.
   */
  void revise(Failure failure, Blame blame, String evidence) {
    if (failure.verdict() == null || failure.isBlamedOn(Blame.NODE) || failure.isBlamedOn(blame)) {
      return;
    }
    ActiveTask task =
        blame != Blame.NODE || !failure.hasSpentRetry()
            ? null
            : cluster
                .job(failure.attempt.id().job())
                .flatMap(job -> job.tasks().find(failure.attempt.id().task()))
                .filter(
                    live ->
                        live.failures() > 0
                            && !(failure.ofGang && live.job().tasks().failed() > 0)
                            && mayExcuse(live))
                .orElse(null);
    if (task != null) {
      task.countLoss();
      for (ActiveTask member : failure.ofGang ? task.job().tasks().unfinished() : List.of(task)) {
        member.refundRetry();
        cluster.outbox().saveLater(member);
      }
    }
    put(failure, new Verdict(blame, evidence, task != null));
  }

  private void put(Failure failure, Verdict verdict) {
    Blame before = Optional.ofNullable(failure.verdict()).map(Verdict::blame).orElse(null);
    failure.setVerdict(verdict);
    cluster.emit(new Event.Judged(failure.attempt.id(), failure.queue, verdict, before));
    if (verdict.blame() == Blame.NODE) {
      refundShare(failure.attempt, failure.user, failure.queue, failure.endedAt);
      cluster.budgets().refund(failure.bill);
    }
  }

  void refundShare(Attempt attempt, String user, String queue, long endedAt) {
    if (cluster.config().blameNodes()) {
      cluster
          .queues()
          .find(queue)
          .filter(Queue::isLeaf)
          .ifPresent(
              leaf ->
                  cluster
                      .queues()
                      .refund(
                          leaf.queueUser(user),
                          cluster.slots().asked(attempt.resources()),
                          attempt.startedAt(),
                          endedAt,
                          cluster.now()));
    }
  }
}
