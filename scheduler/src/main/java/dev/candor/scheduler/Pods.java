package dev.candor.scheduler;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Stop;
import dev.candor.model.config.Config;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobReader;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.WaitTotals;
import dev.candor.model.node.Node;
import dev.candor.model.state.LiveState;
import dev.candor.scheduler.control.Controls;
import dev.candor.scheduler.control.OpenJobs;
import dev.candor.scheduler.explain.TaskReasons;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.state.Cluster;
import dev.candor.scheduler.state.PodInventory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The commands that only Kubernetes gives, at one moment. As with the others, one that names a job,
 * task or attempt that is not live does nothing. A pod's kind is a group with a count of 1 and with
 * constraints.
 */
public final class Pods {
  private final Cluster cluster;
  private final OpenJobs jobs;

  private final Controls controls;

  Pods(Cluster cluster, Controls controls) {
    this.controls = controls;
    this.cluster = cluster;
    this.jobs = controls.openJobs();
  }

  public PodInventory inventory() {
    return cluster.inventory();
  }

  /**
   * Accepts an open job with its first pod, which is task 0. The spec's groups are its
   * placeholders, and then that pod's kind.
   *
   * @throws Refusal if no queue takes it
   */
  public Job open(JobSpec spec, Submitter submitter, String pod) {
    Job job =
        Admission.admit(
                cluster, List.of(spec), submitter, Map.of(), cluster.jobs().lastId() + 1, false)
            .getFirst();
    jobs.open(job, pod);
    return job;
  }

  public Config config() {
    return cluster.config();
  }

  public Optional<Job> job(long id) {
    return cluster.job(id).map(ActiveJob::job);
  }

  /**
   * Adds a pod to an open job, and gives its task's number. Empty if the job has ended, is being
   * cancelled or is a gang that was preempted.
   *
   * @throws Refusal if the queue does not allow such a pod
   */
  public Optional<Integer> add(long job, GroupSpec kind, String pod) {
    return cluster
        .job(job)
        .filter(
            live ->
                !live.isCancelled()
                    && live.tasks().total() < JobReader.MAX_TASKS
                    && !live.lifecycle().isBroken(live))
        .map(live -> jobs.add(live, Admission.admit(cluster, live, kind), pod));
  }

  /**
   * Says what a waiting pod asks for now.
   *
   * @throws Refusal if the queue does not allow such a pod
   */
  public void change(long job, int task, GroupSpec kind) {
    cluster
        .job(job)
        .ifPresent(live -> jobs.change(live, task, Admission.admit(cluster, live, kind)));
  }

  public void setQuorum(long job, int quorum) {
    cluster.job(job).ifPresent(live -> jobs.setQuorum(live, quorum));
  }

  /** How long the gang has waited. Empty unless it is yet to start. */
  public Optional<WaitTotals> waitedForQuorum(long job) {
    return cluster
        .job(job)
        .filter(ActiveJob::startsAsOne)
        .map(live -> live.status(null, cluster.now()).waited());
  }

  /** Lets the pods of a gang that has not started go one by one. */
  public void disband(long job) {
    cluster.job(job).ifPresent(jobs::disband);
  }

  /** A pod has gone before it started. */
  public void withdraw(long job, int task) {
    cluster.job(job).ifPresent(live -> jobs.withdraw(live, task));
  }

  /** A waiting task's pod has been found on a node. Empty if the node is not known. */
  public Optional<AttemptId> adopt(long job, int task, String node) {
    return cluster
        .job(job)
        .flatMap(
            live -> cluster.nodes().find(node).flatMap(known -> jobs.adopt(live, task, known)));
  }

  /** The pod was never bound, so its room is free and it waits again. */
  public void undo(AttemptId id, String message) {
    cluster.attempts().find(id).ifPresent(attempt -> controls.ends().undone(attempt, message));
  }

  /**
   * Whether the attempt's place would still be allowed, in the light of all that has been learnt
   * since it was given.
   */
  public boolean stillFits(AttemptId id) {
    return cluster.attempts().find(id).filter(cluster.attempts()::stillFits).isPresent();
  }

  /** The pod is on its way out for this cause, unless there was an earlier one. */
  public void stop(AttemptId id, Stop stop) {
    cluster.attempts().find(id).ifPresent(attempt -> controls.jobs().stop(attempt, stop));
  }

  /**
   * An eviction was refused, so the attempt goes on, and whoever counted on its room looks
   * elsewhere.
   */
  public void spare(AttemptId id) {
    cluster.attempts().find(id).ifPresent(attempt -> controls.jobs().rescind(attempt));
  }

  public Optional<LiveState.LiveAttempt> attempt(AttemptId id) {
    return cluster.attempts().find(id).map(Inspector::live);
  }

  public Optional<Node> node(String name) {
    return cluster.nodes().find(name).map(KnownNode::node);
  }

  /** The moment at which the attempt reaches its time limit. */
  public OptionalLong deadline(AttemptId id) {
    return cluster.attempts().find(id).stream()
        .mapToLong(ActiveAttempt::deadline)
        .filter(at -> at != ActiveAttempt.NEVER)
        .findFirst();
  }

  /** For use after a pass, until the next command. */
  public TaskReasons reasons() {
    return new TaskReasons(cluster);
  }
}
