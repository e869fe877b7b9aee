package dev.candor.scheduler;

import dev.candor.model.api.LoadView;
import dev.candor.model.api.NodeView;
import dev.candor.model.api.QueueView;
import dev.candor.model.api.StandingView;
import dev.candor.model.api.WhyView;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.config.Config;
import dev.candor.model.history.ActivityView;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.JobNaming;
import dev.candor.model.job.JobStatus;
import dev.candor.model.node.Node;
import dev.candor.model.node.NodeState;
import dev.candor.model.people.Attestation;
import dev.candor.model.people.Person;
import dev.candor.model.protocol.Launch;
import dev.candor.model.state.LiveState;
import dev.candor.model.task.TaskList;
import dev.candor.model.text.Message;
import dev.candor.model.window.Window;
import dev.candor.model.window.WindowView;
import dev.candor.scheduler.control.IdleGpuControl;
import dev.candor.scheduler.control.Launches;
import dev.candor.scheduler.explain.ClusterViews;
import dev.candor.scheduler.explain.NodeFacts;
import dev.candor.scheduler.explain.Reasons;
import dev.candor.scheduler.explain.RemedyCandidate;
import dev.candor.scheduler.explain.RemedyCandidates;
import dev.candor.scheduler.explain.Warnings;
import dev.candor.scheduler.explain.Why;
import dev.candor.scheduler.explain.WhyFacts;
import dev.candor.scheduler.jobs.ActiveAttempt;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.jobs.ActiveTask;
import dev.candor.scheduler.nodes.ActiveWindow;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.preemption.SearchThrottle;
import dev.candor.scheduler.queues.Queue;
import dev.candor.scheduler.state.Cluster;
import dev.candor.scheduler.state.FrozenState;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Questions about live jobs, nodes and queues. Asking changes nothing. */
public final class Inspector {
  private final Cluster cluster;
  private final SearchThrottle throttle;
  private final long decidedAt;
  private final Reasons reasons;

  Inspector(Cluster cluster, SearchThrottle throttle, long decidedAt) {
    this.throttle = throttle;
    this.decidedAt = decidedAt;
    this.reasons = new Reasons(cluster);
    this.cluster = cluster;
  }

  public Optional<JobStatus> status(long job) {
    return cluster.job(job).map(this::status);
  }

  private JobStatus status(ActiveJob job) {
    return job.status(job.waits().reason() == null ? null : reasons.of(job), cluster.now());
  }

  public Snapshot snapshot() {
    return new Snapshot(cluster.now(), decidedAt, FrozenState.of(cluster, null), null);
  }

  /** A snapshot for questions about this job, if it waits. */
  public Optional<Snapshot> snapshot(long job) {
    return waiting(job)
        .map(
            live ->
                new Snapshot(
                    cluster.now(),
                    decidedAt,
                    FrozenState.of(cluster, live),
                    Why.waiting(cluster, throttle, live)));
  }

  /** What might start the job sooner, for trying on a copy. */
  public List<RemedyCandidate> remedyCandidates(long job) {
    return cluster.job(job).map(live -> RemedyCandidates.of(cluster, live)).orElse(List.of());
  }

  /** Empty unless the job waits. */
  public Optional<WhyFacts> whyFacts(long job) {
    return waiting(job).map(live -> Why.waiting(cluster, throttle, live));
  }

  /**
   * Why preemption finds no victims for the job. A copy makes its claims anew, so it answers only
   * if they are those of the original.
   */
  public Optional<Message> diagnosis(WhyFacts facts) {
    return waiting(facts.status().job().id())
        .filter(_ -> cluster.claims().summary().equals(facts.claims()))
        .flatMap(live -> Why.diagnosis(cluster, throttle, live));
  }

  /** All that the present state says, for a caller whom no other work waits for. */
  public Optional<WhyView> why(long job, JobNaming naming) {
    return whyFacts(job)
        .map(
            facts ->
                facts.view(
                    naming,
                    diagnosis(facts).orElse(null),
                    new WhyFacts.Advice(facts.outlook(), null, null, null, List.of())))
        .or(() -> status(job).map(status -> WhyView.notWaiting(status, naming)));
  }

  private Optional<ActiveJob> waiting(long job) {
    return cluster.job(job).filter(live -> live.waits().reason() != null);
  }

  /** Why the job can never start as things stand; empty if it can. */
  public List<String> warnings(long job) {
    return cluster.job(job).map(live -> Warnings.of(cluster, reasons, live)).orElse(List.of());
  }

  /** That a task of the job has left its GPUs idle for as long as its queue warns of. */
  public Optional<String> idleWarning(long job) {
    return cluster.job(job).flatMap(live -> IdleGpuControl.warning(live, cluster.now()));
  }

  /** How many nodes, jobs and attempts there are. */
  public long size() {
    return (long) cluster.nodes().all().size()
        + cluster.jobs().all().size()
        + cluster.attempts().all().size();
  }

  /** By leaf, and then by reason. */
  public List<ActivityView.Waiting> waitingJobs() {
    return cluster.waits().byLeafAndReason();
  }

  public Map<NodeState, Integer> nodesByState() {
    Map<NodeState, Integer> counts = new EnumMap<>(NodeState.class);
    cluster.nodes().byName().forEach(known -> counts.merge(known.node().state(), 1, Integer::sum));
    return counts;
  }

  public boolean anyJobWaits() {
    return !cluster.waits().byLeaf().isEmpty();
  }

  /** By name. */
  public List<NodeFacts> nodes() {
    return NodeFacts.all(cluster);
  }

  public Optional<NodeView> nodeView(String name) {
    return cluster.nodes().find(name).map(node -> NodeFacts.of(cluster, node).view());
  }

  /** Those that are open or to come, the earliest first. */
  public List<WindowView> windows() {
    return cluster.windows().all().stream()
        .map(ActiveWindow::window)
        .filter(window -> window.until() > cluster.now())
        .sorted(Comparator.comparingLong(Window::from))
        .map(window -> WindowView.of(window, cluster.now()))
        .toList();
  }

  public LoadView load() {
    return ClusterViews.load(cluster);
  }

  public Optional<Node> node(String name) {
    return cluster.nodes().find(name).map(KnownNode::node);
  }

  /** Parents come before their children. */
  public List<QueueView> queues() {
    return ClusterViews.queues(cluster);
  }

  public Person person(String user) {
    return cluster.queues().directory().person(user);
  }

  public List<Attestation> attestations() {
    return cluster.queues().directory().attestations();
  }

  public Config config() {
    return cluster.config();
  }

  /** The queues whose jobs the user may control. */
  public List<String> administeredBy(String user) {
    Person person = person(user);
    return cluster.queues().all().stream()
        .filter(queue -> queue.isAdministeredBy(person))
        .map(Queue::path)
        .toList();
  }

  /** The users who have a job or a past in each leaf: of this queue, or with null of all. */
  public List<StandingView> standings(@Nullable String queue) {
    return ClusterViews.standings(cluster, queue);
  }

  /** Oldest first, each with what it holds there. Empty if there is no such node. */
  public Optional<List<WhyView.Holder>> jobsOn(String node) {
    return cluster.nodes().find(node).map(known -> ClusterViews.jobsOn(cluster, known));
  }

  public List<LiveState.LiveAttempt> attemptsOn(String node) {
    return cluster.nodes().find(node).stream()
        .flatMap(known -> cluster.attempts().on(known).stream())
        .map(Inspector::live)
        .toList();
  }

  /**
   * The job's running attempts, or those of the tasks in the ranges. Empty if the job is not live.
   *
   * @throws Refusal if there is none
   */
  public List<Attempt> running(long job, @Nullable TaskList ranges) {
    return cluster.job(job).stream()
        .flatMap(live -> TaskChoice.running(live, ranges).stream())
        .map(ActiveAttempt::attempt)
        .toList();
  }

  /** The one that the task has at present, or with null that of the first task that has one. */
  public Optional<Attempt> attemptOf(long job, @Nullable Integer task) {
    return cluster
        .job(job)
        .flatMap(
            live ->
                task == null
                    ? live.tasks().unfinished().stream()
                        .filter(each -> each.attempt() != null)
                        .min(Comparator.comparingInt(ActiveTask::index))
                    : live.tasks().find(task))
        .map(ActiveTask::attempt)
        .map(ActiveAttempt::attempt);
  }

  /** The first of these tasks of a live job that has not ended for good. */
  public OptionalInt firstUnfinished(long job, TaskList tasks) {
    return cluster
        .job(job)
        .map(live -> tasks.numbers().filter(task -> !live.tasks().hasFinished(task)).findFirst())
        .orElse(OptionalInt.empty());
  }

  /** The tasks of a job that wait. The answer is worked out on the thread that takes it. */
  public Supplier<TaskList> waitingTasks(long job) {
    ActiveJob live = cluster.job(job).filter(found -> found.lifecycle().ownsTasks()).orElse(null);
    if (live == null) {
      return () -> TaskList.NONE;
    }
    TaskList all = live.spec().tasks();
    TaskList unstarted = live.tasks().unstarted();
    TaskList dropped = live.tasks().unsuccessful();
    return () -> all.without(all.without(unstarted)).without(dropped);
  }

  public Optional<LiveState.LiveAttempt> attempt(AttemptId id) {
    return cluster.attempts().find(id).map(Inspector::live);
  }

  /** That of a live attempt. In an open job, a task's number does not tell it. */
  public Optional<GroupSpec> groupOf(AttemptId id) {
    return cluster.attempts().find(id).map(live -> live.job().spec().groups().get(live.group()));
  }

  static LiveState.LiveAttempt live(ActiveAttempt attempt) {
    return new LiveState.LiveAttempt(attempt.attempt(), attempt.stop());
  }

  /** The order to send to the node of a live attempt. */
  public Optional<Launch> launch(AttemptId id) {
    return cluster.attempts().find(id).map(Launches::of);
  }
}
