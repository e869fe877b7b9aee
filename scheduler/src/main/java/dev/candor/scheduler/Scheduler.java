package dev.candor.scheduler;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.Config;
import dev.candor.model.config.QueueConfig;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobCause;
import dev.candor.model.job.JobChange;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.people.Attestation;
import dev.candor.model.state.EndedJob;
import dev.candor.model.state.LiveState;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Message;
import dev.candor.model.text.Words;
import dev.candor.scheduler.control.Controls;
import dev.candor.scheduler.control.JobControl;
import dev.candor.scheduler.control.NodeControl;
import dev.candor.scheduler.explain.Reasons;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.pass.Pass;
import dev.candor.scheduler.preemption.SearchThrottle;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.state.Cluster;
import dev.candor.scheduler.state.Recovery;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Commands and the time go in, events come out. The server and the simulator both drive this.
 *
 * <p>One thread owns it. Commands take effect at once; {@link #pass} then decides what follows and
 * returns all the events since the last one. Times are milliseconds since 1970. A command that
 * names a job or attempt that is not live does nothing, so any of them may be repeated.
 */
public final class Scheduler {
  /** Arrivals that can change no decision bring the order up to date only this often. */
  private static final long FRESH_MILLIS = 1_000;

  private final Cluster cluster;
  private final SearchThrottle throttle = new SearchThrottle();
  private final Controls controls;
  private final JobControl jobs;
  private final NodeControl nodes;
  private final boolean copy;
  private long decidedAt;
  private long nextPass = ActiveAttempt.NEVER;

  /** The epoch becomes part of each attempt's id, and must differ from that of any earlier run. */
  public Scheduler(LiveState state, long epoch, long now) {
    this(Recovery.recover(state, epoch, now), false);
  }

  /**
   * A scheduler that, after a pass at {@code decidedAt}, decides as the snapshot's own would, but
   * that its {@link SearchThrottle} starts afresh. Its events tell of no waits and save no rows.
   */
  public static Scheduler copyOf(Snapshot snapshot) {
    return new Scheduler(snapshot.frozen().restore(0, snapshot.decidedAt()), true);
  }

  private Scheduler(Cluster cluster, boolean copy) {
    this.copy = copy;
    this.cluster = cluster;
    controls = Controls.of(cluster);
    jobs = controls.jobs();
    nodes = controls.nodes();
  }

  /** For tests, which recompute its indexes. */
  Cluster cluster() {
    return cluster;
  }

  /**
   * Accepts all the jobs or none.
   *
   * @param ended the jobs that they depend on and that ended by the last pass
   * @throws Refusal naming the job and key at fault
   */
  public List<Job> submit(
      List<JobSpec> specs, Submitter submitter, Map<Long, EndedJob> ended, long now) {
    return submit(specs, submitter, ended, now, false);
  }

  /** The same for jobs that use only what they ask for, and so need no memory to be counted. */
  public List<Job> submitSimulated(
      List<JobSpec> specs, Submitter submitter, Map<Long, EndedJob> ended, long now) {
    return submit(specs, submitter, ended, now, true);
  }

  private List<Job> submit(
      List<JobSpec> specs,
      Submitter submitter,
      Map<Long, EndedJob> ended,
      long now,
      boolean simulated) {
    cluster.advance(now);
    List<Job> admitted =
        Admission.admit(cluster, specs, submitter, ended, cluster.jobs().lastId() + 1, simulated);
    jobs.accept(admitted, ended);
    return admitted;
  }

  /** Learns of an attempt that ended before this scheduler began, the oldest first. */
  public void recall(Job job, Attempt attempt, Termination termination, long endedAt) {
    cluster.runs().add(job, attempt, termination, endedAt);
  }

  /** Gives later jobs ids above this one. It is stored only with the next job. */
  public void skipJobIds(long last) {
    cluster.jobs().skipIds(last);
  }

  /** By how much the wall clock is ahead of the scheduler's time, for the moments in messages. */
  public void setClockOffset(long millis) {
    cluster.setClockOffset(millis);
  }

  /** Where on the calendar a simulation's time 0 lies, for the periods of budgets. */
  public void setOrigin(long millis) {
    cluster.setOrigin(millis);
  }

  /** A machine or an identity provider says which groups a user is in. */
  public void attest(Attestation word, long now) {
    cluster.advance(now);
    cluster.attest(word);
  }

  public long clockOffset() {
    return cluster.clockOffset();
  }

  public void cancel(long job, String by, long now) {
    cancel(job, JobCause.of("cancelled by " + by), now);
  }

  public void cancel(long job, JobCause cause, long now) {
    cluster.advance(now);
    cluster.job(job).ifPresent(live -> jobs.cancel(live, cause));
  }

  /**
   * Cancels those of the job's tasks that lie in the ranges.
   *
   * @throws Refusal if they cannot go singly
   */
  public void cancelTasks(long job, TaskList ranges, String by, long now) {
    cluster.advance(now);
    cluster
        .job(job)
        .ifPresent(live -> controls.tasks().cancel(TaskChoice.cancellable(live), ranges, by));
  }

  /**
   * Stops the job's running tasks, or those in the ranges, and lines them up again.
   *
   * @throws Refusal if none of them runs, or they cannot run again
   */
  public void requeue(long job, @Nullable TaskList ranges, String by, long now) {
    cluster.advance(now);
    cluster
        .job(job)
        .ifPresent(live -> controls.tasks().requeue(TaskChoice.toRequeue(live, ranges), by));
  }

  /** Cancels a job of which only a stand-in could be loaded. */
  public void setAside(long job) {
    cluster
        .job(job)
        .ifPresent(
            live ->
                jobs.cancel(
                    live,
                    JobCause.of(
                        "set aside, since its record in the store is damaged; submit it again")));
  }

  /** Keeps the job's waiting tasks from starting. Running ones go on. */
  public void hold(long job, String by, long now) {
    cluster.advance(now);
    cluster.job(job).ifPresent(live -> jobs.hold(live, by));
  }

  /**
   * Changes a job, which keeps its age. One of which nothing runs is admitted anew. An admin may
   * give it more time than its queue would.
   *
   * @throws Refusal naming the key at fault
   */
  public void update(long job, JobChange change, String by, boolean admin, long now) {
    cluster.advance(now);
    cluster
        .job(job)
        .ifPresent(live -> jobs.update(live, Admission.readmit(cluster, live, change, admin), by));
  }

  /**
   * Ends a hold.
   *
   * @throws Refusal if the hold is an admin's, and whoever asks is none
   */
  public void release(long job, boolean admin, long now) {
    cluster.advance(now);
    ActiveJob live = cluster.job(job).orElse(null);
    if (live == null) {
      return;
    }
    if (live.isHeldByAdmin() && !admin) {
      throw new Refusal(
          Refusal.Kind.FORBIDDEN,
          Message.format(
              "%s was put on hold by %s, so only an admin may release it",
              Message.job(job), requireNonNull(live.heldBy())));
    }
    jobs.release(live);
  }

  public Optional<Job> liveJob(long job) {
    return cluster.job(job).map(ActiveJob::job);
  }

  /**
   * Takes an admin's rights from the later attempts of these submitters' jobs, and gives the jobs.
   */
  public List<Job> dropAdminRights(Predicate<Submitter> revoked) {
    return jobs.dropAdminRights(revoked);
  }

  /**
   * Replaces the configuration. Nothing that runs is stopped for it.
   *
   * @throws Refusal if it takes away a leaf that holds jobs
   */
  public void configure(Config config, long now) {
    cluster.advance(now);
    Map<String, QueueConfig> next =
        config.allQueues().collect(Collectors.toMap(QueueConfig::path, queue -> queue));
    for (Queue queue : cluster.queues().all()) {
      QueueConfig kept = next.get(queue.path());
      if (queue.isLeaf() && queue.liveJobs() > 0 && (kept == null || !kept.queues().isEmpty())) {
        throw new Refusal(
            Refusal.Kind.CONFLICT,
            "queue %s still holds %s, so it cannot be %s; wait until it is empty"
                .formatted(
                    queue.path(),
                    Words.count(queue.liveJobs(), "job"),
                    kept == null ? "removed" : "given queues of its own"));
      }
    }
    cluster.configure(config);
  }

  /** A node joins, comes back, or says what it offers now. */
  public void nodeConnected(NodeSpec spec, long now) {
    cluster.advance(now);
    nodes.connected(spec);
  }

  /** A node is down. Its attempts end as {@code node_lost}, and the message says why. */
  public void nodeLost(String name, String message, long now) {
    cluster.advance(now);
    nodes.lost(node(name), message);
  }

  /** A node's agent takes it out of service for this cause, or with null puts it back. */
  public void nodeFault(String name, @Nullable String fault, long now) {
    cluster.advance(now);
    nodes.setFault(node(name), fault);
  }

  /**
   * A node takes no new tasks. Those on it may finish, but only {@code within} so long if given.
   */
  public void drain(String name, @Nullable Duration within, String by, long now) {
    drain(name, within, null, by, now);
  }

  /** The same, with a reason. */
  public void drain(
      String name, @Nullable Duration within, @Nullable String reason, String by, long now) {
    cluster.advance(now);
    nodes.drain(node(name), within, reason, by);
  }

  /**
   * Forgets a node.
   *
   * @throws Refusal unless it is down, or drained and empty
   */
  public void removeNode(String name, String by, long now) {
    cluster.advance(now);
    KnownNode node = node(name);
    int running = cluster.attempts().on(node).size();
    if (node.isUp() || running > 0) {
      throw new Refusal(
          Refusal.Kind.CONFLICT,
          node.isUp()
              ? "node %s is up; drain it first".formatted(name)
              : "node %s still runs %s; wait, or drain it with a deadline"
                  .formatted(name, Words.count(running, "task")));
    }
    nodes.remove(node, by);
  }

  public void resume(String name, String by, long now) {
    cluster.advance(now);
    nodes.resume(node(name), by);
  }

  private KnownNode node(String name) {
    return cluster
        .nodes()
        .find(name)
        .orElseThrow(
            () -> {
              List<String> names = cluster.nodes().byName().stream().map(KnownNode::name).toList();
              return new Refusal(
                  Refusal.Kind.UNKNOWN_NODE,
                  "no node is named "
                      + Words.quote(name)
                      + (names.isEmpty() ? "" : "; " + Words.suggest(name, names)));
            });
  }

  /** An attempt saved its progress, so stopping it would lose only the work since then. */
  public void checkpointed(AttemptId id, long at) {
    cluster.attempts().find(id).ifPresent(attempt -> cluster.checkpointed(attempt, at));
  }

  /** The node's word on how long all of an attempt's GPUs have been idle. */
  public void gpusIdle(AttemptId id, long millis, long now) {
    cluster.advance(now);
    cluster.attempts().find(id).ifPresent(attempt -> controls.idleGpus().reported(attempt, millis));
  }

  /** The node's word on how an attempt ended, which may have been some time ago. */
  public void attemptEnded(AttemptId id, Outcome outcome, long endedAt, long now) {
    cluster.advance(now);
    cluster
        .attempts()
        .find(id)
        .ifPresent(attempt -> controls.ends().ended(attempt, outcome, endedAt));
  }

  /** The commands of Kubernetes, at this moment. */
  public Pods pods(long now) {
    cluster.advance(now);
    return new Pods(cluster, controls);
  }

  /** The commands about windows, at this moment. */
  public WindowCommands windows(long now) {
    cluster.advance(now);
    return new WindowCommands(cluster, controls.windows(), this::node);
  }

  /** Decides, unless nothing has changed or fallen due. */
  public List<Event> pass(long now) {
    cluster.advance(now);
    // A job that arrives and needs no pass may still bring a window's next moment forward, or the
    // end of its own patience.
    nextPass = Math.min(nextPass, cluster.windows().nextMoment());
    nextPass = Math.min(nextPass, cluster.localities().nextMoment());
    nextPass = cluster.budgets().isDue() ? cluster.now() : nextPass;
    if (!cluster.hasChanged() && cluster.now() < nextPass) {
      return List.of();
    }
    if (cluster.isUnsettled() || cluster.now() >= Math.min(nextPass, decidedAt + FRESH_MILLIS)) {
      decidedAt = cluster.now();
      nextPass = Pass.run(cluster, controls, throttle);
    }
    return copy ? cluster.endPassUnrecorded() : cluster.endPass(new Reasons(cluster)::of);
  }

  /** When a pass is due even if no command comes. */
  public OptionalLong nextPass() {
    return nextPass == ActiveAttempt.NEVER ? OptionalLong.empty() : OptionalLong.of(nextPass);
  }

  /** Answers questions about the state that the last pass left, until the next command. */
  public Inspector inspect(long now) {
    cluster.advance(now);
    return new Inspector(cluster, throttle, decidedAt);
  }
}
