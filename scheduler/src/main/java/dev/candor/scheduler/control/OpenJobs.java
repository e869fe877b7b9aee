package dev.candor.scheduler.control;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.event.Event;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobSpec;
import dev.candor.model.pod.Application;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.claims.Claim;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.room.Slots;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Pods joining, changing and leaving open jobs. There a group is a kind of pod: its tasks need not
 * be numbered in a row, and each has a row of its own that names its pod and its group.
 */
public final class OpenJobs {
  private final Cluster cluster;

  private final JobControl control;
  private final Starts starts;

  OpenJobs(Cluster cluster, JobControl control, Starts starts) {
    this.control = control;
    this.starts = starts;
    this.cluster = cluster;
  }

  /** Takes in a job that has passed admission, and whose one task is the pod of its last group. */
  public void open(Job job, String pod) {
    ActiveJob live = cluster.enter(job);

    cluster.emit(new Event.JobAccepted(job));
    enlist(live, 0, job.spec().groups().size() - 1, pod);
  }

  /** Returns the new task's number. */
  public int add(ActiveJob job, GroupSpec kind, String pod) {
    int index = job.tasks().total();
    List<GroupSpec> groups = new ArrayList<>(job.spec().groups());
    int group = countIn(job, groups, kind);
    define(job, groups, application(job));
    enlist(job, index, group, pod);
    return index;
  }

  private void enlist(ActiveJob job, int index, int group, String pod) {
    ActiveTask task = job.tasks().get(index);
    task.standFor(pod);
    task.setGroup(group);
    task.moveTo(ActiveTask.State.READY);
    cluster.outbox().saveLater(task);
    cluster.changed(job);
  }

  /** Gives a waiting task another kind. Nothing happens to one that runs. */
  public void change(ActiveJob job, int index, GroupSpec kind) {
    ActiveTask task = job.tasks().findWaiting(index).orElse(null);
    if (task == null || task.spec().withCount(1).equals(kind)) {
      return;
    }
    takeOut(task);
    List<GroupSpec> groups = new ArrayList<>(job.spec().groups());
    groups.set(task.group(), task.spec().withCount(task.spec().count() - 1));
    int group = countIn(job, groups, kind);
    define(job, groups, application(job));
    task.setGroup(group);
    cluster.jobs().requeue(task, cluster.now());
    cluster.outbox().saveLater(task);
    cluster.changed(job);
  }

  /** Changes how many must start together, unless some have started. */
  public void setQuorum(ActiveJob job, int quorum) {
    Application old = application(job);
    if (!job.hasStarted() && old.quorum() != quorum) {
      cluster.claims().removeAll(cluster.claims().of(job));
      define(
          job,
          job.spec().groups(),
          new Application(old.key(), quorum, old.places(), old.keepFor()));
    }
  }

  /** Lets the pods of a gang that has not started go one by one. */
  public void disband(ActiveJob job) {
    if (job.startsAsOne()) {
      cluster.claims().removeAll(cluster.claims().of(job));
      define(job, job.spec().groups(), Application.plain(application(job).key()));
    }
  }

  /** Ends a task whose pod has gone before it started. */
  public void withdraw(ActiveJob job, int index) {
    ActiveTask task = job.tasks().findWaiting(index).orElse(null);
    if (task != null) {
      takeOut(task);
      task.moveTo(ActiveTask.State.FINISHED);
      cluster.outbox().saveLater(task);
      control.review(job);
    }
  }

  /** Starts a waiting task where its pod already is, whether it fits there or not. */
  public Optional<AttemptId> adopt(ActiveJob job, int index, KnownNode node) {
    ActiveTask task = job.tasks().findWaiting(index).orElse(null);
    if (task == null) {
      return Optional.empty();
    }
    takeOut(task);
    // What has no slot is left to the pod's resident, which is counted anew if its node offers it.
    Slots slots = cluster.slots();
    Resources known = slots.resources(Tally.of(job.demand(task.group()).request()));
    Seat seat = new Seat(node, slots.amounts(known), List.of());
    starts.startAt(task, seat);
    cluster.windows().recheck();
    return Optional.of(requireNonNull(task.attempt()).attempt().id());
  }

  private static Application application(ActiveJob job) {
    return requireNonNull(job.spec().application());
  }

  private void takeOut(ActiveTask task) {
    Claim claim = cluster.claims().of(task);
    if (claim != null) {
      cluster.claims().remove(claim);
    }
    cluster.jobs().cancelRetry(task);
    task.moveTo(ActiveTask.State.TAKEN);
  }

  /**
   * Counts one more pod of the kind, in its own group, or else in one that has emptied, or a new
   * one.
   */
  private static int countIn(ActiveJob job, List<GroupSpec> groups, GroupSpec kind) {
    int empty = -1;
    for (int group = groups.size() - 1; group >= job.lifecycle().placeholders().size(); group--) {
      GroupSpec each = groups.get(group);
      if (each.withCount(1).equals(kind)) {
        groups.set(group, each.withCount(each.count() + 1));
        return group;
      }
      empty = each.count() == 0 ? group : empty;
    }
    if (empty >= 0) {
      groups.set(empty, kind);
      return empty;
    }
    groups.add(kind);
    return groups.size() - 1;
  }

  private void define(ActiveJob job, List<GroupSpec> groups, Application application) {
    Job old = job.job();
    JobSpec spec = old.spec().withGroups(List.copyOf(groups)).withApplication(application);
    Job next =
        new Job(old.id(), old.submitter(), old.queue(), old.submittedAt(), spec, null, old.after());
    cluster.redefine(job, next);
    cluster.emit(new Event.JobReshaped(next));
  }
}
