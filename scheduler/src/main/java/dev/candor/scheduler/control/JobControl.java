package dev.candor.scheduler.control;

import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobCause;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import dev.candor.model.text.Message;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.state.Cluster;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What people do to whole jobs, and how jobs end. */
public final class JobControl {
  private final Cluster cluster;

  JobControl(Cluster cluster) {
    this.cluster = cluster;
  }

  /**
   * Takes in jobs that have passed admission.
   *
   * @param ended the final states of the jobs in their {@code after} that are not live
   */
  public void accept(List<Job> jobs, Map<Long, JobState> ended) {
    List<ActiveJob> entered = jobs.stream().map(cluster::enter).toList();
    for (ActiveJob job : entered) {

      cluster.emit(new Event.JobAccepted(job.job()));
      cluster.jobs().link(job);
      cluster.arrived(job);
    }
    for (ActiveJob job : entered) {
      for (long id : job.job().after()) {
        JobState state =
            cluster.jobs().justEnded(id).orElse(ended.getOrDefault(id, JobState.SUCCEEDED));
        if (state != JobState.SUCCEEDED) {
          cancel(job, doomedBy(id, Message.job(id), state));
        }
      }
    }
  }

  /** An admin's hold replaces the owner's, and never the other way round. */
  public void hold(ActiveJob job, String by) {
    if (!job.isHeldByAdmin()) {
      job.hold(by);
      dropClaims(job);
      cluster.changed(job);
    }
  }

  public void update(ActiveJob job, Job definition, String by) {
    dropClaims(job);

    cluster.redefine(job, definition);
    cluster.emit(new Event.JobUpdated(cluster.now(), definition, by));
  }

  public List<Job> dropAdminRights(Predicate<Submitter> revoked) {
    List<Job> dropped = new ArrayList<>();
    for (ActiveJob live : cluster.jobs().all()) {
      Submitter submitter = live.job().submitter();
      if (submitter.admin() && revoked.test(submitter)) {
        live.define(live.job().withSubmitter(submitter.withoutAdminRights()), live.queueUser());
        cluster.emit(new Event.JobReshaped(live.job()));
        cluster.changed(live);
        dropped.add(live.job());
      }
    }
    return dropped;
  }

  public void release(ActiveJob job) {
    job.hold(null);
    cluster.changed(job);
  }

  public void cancel(ActiveJob job, JobCause cause) {
    if (beginCancel(job, cause)) {
      review(job);
    }
  }

  private boolean beginCancel(ActiveJob job, JobCause cause) {
    if (job.hasEnded() || job.isCancelled()) {
      return false;
    }
    job.cancel(cause);
    dropClaims(job);
    job.tasks().unfinished().forEach(cluster.jobs()::cancelRetry);
    job.tasks()
        .attempts()
        .forEach(attempt -> stop(attempt, new Stop(Termination.CANCELLED, cause.message(), null)));
    return true;
  }

  private void dropClaims(ActiveJob job) {
    cluster.claims().removeAll(cluster.claims().of(job));
  }

  /** The first order stands. */
  public void stop(ActiveAttempt attempt, Stop stop) {
    if (attempt.stop() == null) {
      cluster.attempts().setStop(attempt, stop);
      cluster.emit(
          new Event.StopOrdered(cluster.now(), attempt.job().job(), attempt.attempt(), stop));
    }
  }

  /** Takes back the order to stop, and with it the claims that count on the attempt's room. */
  public void rescind(ActiveAttempt attempt) {
    if (attempt.stop() != null && !attempt.job().isCancelled()) {
      cluster.attempts().setStop(attempt, null);
      List.copyOf(cluster.claims().all()).stream()
          .filter(claim -> claim.countsOn(attempt))
          .forEach(cluster::lapse);
      cluster.emit(new Event.StopRescinded(attempt.attempt()));
    }
  }

  /** Ends the job if nothing of it is left to run, and then the jobs that this dooms. */
  void review(ActiveJob job) {
    cluster.changed(job);
    if (job.tasks().running() > 0 || job.tasks().waiting() > 0) {
      return;
    }
    // A queue rather than recursion, since a chain of dependencies may be very long.
    Deque<ActiveJob> ending = new ArrayDeque<>(List.of(job));
    while (!ending.isEmpty()) {
      ActiveJob next = ending.removeFirst();
      cluster.leave(next);
      JobStatus status = next.status(null, cluster.now());
      cluster.emit(new Event.JobEnded(status));
      for (ActiveJob dependent : cluster.jobs().takeDependents(next)) {
        if (status.state() == JobState.SUCCEEDED) {
          dependent.stopAwaiting(next.id());
          cluster.changed(dependent);
        } else if (beginCancel(dependent, doomedBy(next.id(), next.mention(), status.state()))) {
          ending.add(dependent);
        }
      }
    }
  }

  private static JobCause doomedBy(long id, Message dependency, JobState state) {
    return new JobCause(
        "it depends on "
            + dependency
            + (state == JobState.FAILED ? ", which failed" : ", which was cancelled"),
        null,
        id);
  }
}
