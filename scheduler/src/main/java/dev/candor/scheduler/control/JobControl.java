package dev.candor.scheduler.control;

import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobCause;
import dev.candor.model.job.Submitter;
import dev.candor.model.state.EndedJob;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.state.Cluster;
import java.util.ArrayList;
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
   * @param ended the jobs that they depend on and that are not live
   */
  public void accept(List<Job> jobs, Map<Long, EndedJob> ended) {
    List<ActiveJob> entered = jobs.stream().map(cluster::enter).toList();
    for (ActiveJob job : entered) {
      cluster.emit(new Event.JobAccepted(job.job()));
      job.hold(job.spec().options().hold() ? job.job().user() : null);
      cluster.jobs().link(job, cluster.now());
      if (!job.job().after().isEmpty()) {
        new Aftermath(cluster, this).meetPast(job, ended);
      }
      cluster.arrived(job);
    }
    entered.stream()
        .filter(job -> !job.job().after().isEmpty())
        .forEach(job -> new Aftermath(cluster, this).arrived(job, ended));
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
    for (ActiveAttempt attempt : job.tasks().attempts()) {
      if (cluster.attempts().followTimeLimit(attempt)) {
        lapseClaimsCountingOn(attempt);
      }
      cluster.budgets().release(attempt);
      cluster.budgets().hold(attempt);
    }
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

  boolean beginCancel(ActiveJob job, JobCause cause) {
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
    if (attempt.stop() != null && !attempt.job().isCancelled() && attempt.task().order() == null) {
      cluster.attempts().setStop(attempt, null);
      lapseClaimsCountingOn(attempt);
      cluster.windows().recheck();
      cluster.emit(new Event.StopRescinded(attempt.attempt()));
    }
  }

  private void lapseClaimsCountingOn(ActiveAttempt attempt) {
    List.copyOf(cluster.claims().all()).stream()
        .filter(claim -> claim.countsOn(attempt))
        .forEach(cluster::lapse);
  }

  /** Comes between the rounds of a pass, so that no job joins the line amid one. */
  public void releaseFollowersOfStarted() {
    cluster.jobs().prerequisites().passOnStarts(cluster.now(), cluster::changed);
  }

  /** Ends the job if nothing of it is left to run, and tells those that depend on it. */
  void review(ActiveJob job) {
    new Aftermath(cluster, this).review(job);
  }
}
