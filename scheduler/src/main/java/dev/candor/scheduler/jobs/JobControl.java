package dev.candor.scheduler.jobs;

import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobState;
import dev.candor.model.job.JobStatus;
import dev.candor.model.job.Submitter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** What people do to whole jobs, and how jobs end. */
public final class JobControl {
  private final Cluster cluster;

  public JobControl(Cluster cluster) {
    this.cluster = cluster;
  }

  public long lastId() {
    return cluster.lastJobId;
  }

  public void skipIds(long last) {
    cluster.lastJobId = Math.max(cluster.lastJobId, last);
  }

  /**
   * Takes in jobs that have passed admission.
   *
   * @param ended the final states of the jobs in their {@code after} that are not live
   */
  public void accept(List<Job> jobs, Map<Long, JobState> ended) {
    List<ActiveJob> entered = jobs.stream().map(cluster::enter).toList();
    for (ActiveJob job : entered) {
      cluster.lastJobId = job.id();
      cluster.emit(new Event.JobAccepted(job.job()));
      cluster.link(job);
      cluster.arrived(job);
    }
    for (ActiveJob job : entered) {
      for (long id : job.job().after()) {
        JobState state = cluster.justEnded(id).orElse(ended.getOrDefault(id, JobState.SUCCEEDED));
        if (state != JobState.SUCCEEDED) {
          cancel(job, doomedBy("job " + id, state));
        }
      }
    }
  }

  /** An admin's hold replaces the owner's, and never the other way round. */
  public void hold(ActiveJob job, String by) {
    if (!job.isHeldByAdmin()) {
      job.heldBy = by;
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
    for (ActiveJob live : cluster.jobs()) {
      Submitter submitter = live.job().submitter();
      if (submitter.admin() && revoked.test(submitter)) {
        live.define(live.job().withSubmitter(submitter.withoutAdminRights()), live.member());
        cluster.emit(new Event.JobReshaped(live.job()));
        cluster.changed(live);
        dropped.add(live.job());
      }
    }
    return dropped;
  }

  public void release(ActiveJob job) {
    job.heldBy = null;
    cluster.changed(job);
  }

  public void cancel(ActiveJob job, String message) {
    if (beginCancel(job, message)) {
      review(job);
    }
  }

  private boolean beginCancel(ActiveJob job, String message) {
    if (job.ended || job.cancellation != null) {
      return false;
    }
    job.cancellation = message;
    dropClaims(job);
    job.tasks.values().forEach(cluster.delayed::remove);
    job.attempts()
        .forEach(attempt -> stop(attempt, new Stop(Termination.CANCELLED, message, null)));
    return true;
  }

  void dropClaims(ActiveJob job) {
    List.copyOf(job.claims).forEach(cluster.claims()::remove);
  }

  /** The first order stands. */
  public void stop(ActiveAttempt attempt, Stop stop) {
    if (attempt.stop == null) {
      attempt.stop = stop;
      cluster.attempts().markLeaving(attempt);
      cluster.emit(
          new Event.StopOrdered(cluster.now(), attempt.job().job(), attempt.attempt(), stop));
    }
  }

  /** Takes back the order to stop, and with it the claims that count on the attempt's room. */
  public void rescind(ActiveAttempt attempt) {
    if (attempt.stop != null && attempt.job().cancellation == null) {
      attempt.stop = null;
      cluster.attempts().markStaying(attempt);
      List.copyOf(cluster.claims().all()).stream()
          .filter(claim -> claim.countsOn(attempt))
          .forEach(new Starts(cluster)::lapse);
      cluster.emit(new Event.StopRescinded(attempt.attempt()));
    }
  }

  /** Ends the job if nothing of it is left to run, and then the jobs that this dooms. */
  void review(ActiveJob job) {
    cluster.changed(job);
    if (job.running > 0 || job.waiting() > 0) {
      return;
    }
    // A queue rather than recursion, since a chain of dependencies may be very long.
    Deque<ActiveJob> ending = new ArrayDeque<>(List.of(job));
    while (!ending.isEmpty()) {
      ActiveJob next = ending.removeFirst();
      cluster.leave(next);
      JobStatus status = next.status(null, cluster.now());
      cluster.emit(new Event.JobEnded(status));
      for (ActiveJob dependent :
          Objects.requireNonNullElse(cluster.dependents.remove(next.id()), List.<ActiveJob>of())) {
        if (status.state() == JobState.SUCCEEDED) {
          dependent.awaitedJobs.remove(next.id());
          cluster.changed(dependent);
        } else if (beginCancel(dependent, doomedBy(next.toString(), status.state()))) {
          ending.add(dependent);
        }
      }
    }
  }

  private static String doomedBy(String dependency, JobState state) {
    return "it depends on "
        + dependency
        + (state == JobState.FAILED ? ", which failed" : ", which was cancelled");
  }
}
