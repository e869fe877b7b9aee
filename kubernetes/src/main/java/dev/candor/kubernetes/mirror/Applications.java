package dev.candor.kubernetes.mirror;

import static java.util.Objects.requireNonNull;

import dev.candor.kubernetes.api.Watch;
import dev.candor.kubernetes.meaning.Membership;
import dev.candor.kubernetes.meaning.Translator;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.kubernetes.objects.PodGroup;
import dev.candor.kubernetes.objects.TaskGroup;
import dev.candor.model.job.GroupSpec;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobOptions;
import dev.candor.model.job.JobReader;
import dev.candor.model.job.JobSpec;
import dev.candor.model.job.Submitter;
import dev.candor.model.job.WaitReason;
import dev.candor.model.people.Namespaces;
import dev.candor.model.pod.Application;
import dev.candor.model.state.LiveState;
import dev.candor.scheduler.Pods;
import dev.candor.scheduler.Refusal;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Makes pods into the tasks of open jobs. */
final class Applications {

  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);

  private final MirrorContext context;
  private final Translator translator;
  private final Map<String, Long> jobsByKey = new HashMap<>();
  private final Map<Long, Map<Integer, TrackedPod>> podsByJob = new HashMap<>();

  /** The jobs for whose gang a timeout has been set. */
  private final Set<Long> timed = new HashSet<>();

  Applications(MirrorContext context, Translator translator, LiveState state) {
    this.context = context;
    this.translator = translator;
    for (LiveState.LiveJob live : state.jobs()) {
      Application application = live.job().spec().application();
      if (application != null) {
        jobsByKey.put(application.key(), live.job().id());
      }
    }
  }

  Optional<TrackedPod> find(long job, int task) {
    return Optional.ofNullable(podsByJob.getOrDefault(job, Map.of()).get(task));
  }

  List<TrackedPod> podsOf(long job) {
    return List.copyOf(podsByJob.getOrDefault(job, Map.of()).values());
  }

  void link(TrackedPod tracked, TrackedPod.Task task) {
    tracked.task = task;
    podsByJob.computeIfAbsent(task.job(), _ -> new HashMap<>()).put(task.number(), tracked);
  }

  /** Ends its task if that still waits, and forgets it. */
  void leave(TrackedPod tracked) {
    TrackedPod.Task task = tracked.task;
    if (task != null) {
      tracked.task = null;
      context.pods().withdraw(task.job(), task.number());
      podsByJob.computeIfPresent(
          task.job(),
          (_, pods) -> {
            pods.remove(task.number());
            return pods.isEmpty() ? null : pods;
          });
    }
  }

  void ended(Job job) {
    Application application = job.spec().application();
    if (application != null) {
      jobsByKey.remove(application.key(), job.id());
      timed.remove(job.id());
    }
  }

  /**
   * Gives a pod that has no attempt the task that it calls for now, or else says why it can have
   * none.
   */
  void enrol(TrackedPod tracked) {
    try {
      Membership membership = Membership.of(tracked.pod);
      TrackedPod.Task old = tracked.task;
      if (old != null
          && context
              .pods()
              .job(old.job())
              .map(job -> job.spec().application())
              .filter(its -> its.key().equals(membership.key()))
              .isEmpty()) {
        leave(tracked);
      }
      enrol(tracked, membership);
      tracked.rejection = null;
    } catch (Refusal | IllegalArgumentException refusal) {
      leave(tracked);
      tracked.rejection = refusal.getMessage();
    }
  }

  private void enrol(TrackedPod tracked, Membership membership) {
    Pods pods = context.pods();
    int quorum = quorum(tracked.pod, membership);
    GroupSpec kind =
        translator.kind(tracked.pod, tracked.relations, membership.taskGroup(), tracked.failedOn);
    if (tracked.task != null) {
      pods.change(tracked.task.job(), tracked.task.number(), kind);
    } else {
      link(
          tracked,
          Optional.ofNullable(jobsByKey.get(membership.key()))
              .flatMap(
                  job ->
                      pods.add(job, kind, tracked.reference())
                          .map(number -> new TrackedPod.Task(job, number)))
              .orElseGet(() -> open(tracked, membership, kind)));
    }
    long job = requireNonNull(tracked.task).job();
    if (!membership.podGroup().isEmpty()) {
      pods.setQuorum(job, quorum);
    }
    if (membership.soft() && !membership.taskGroups().isEmpty() && timed.add(job)) {
      disbandAfter(job, membership.timeout());
    }
  }

  /**
   * Only a wait for room counts, since going one by one is a remedy for nothing else. YuniKorn too
   * starts its clock only once the queue's limits allow the gang.
   */
  private void disbandAfter(long job, Duration timeout) {
    context
        .pods()
        .waitedForQuorum(job)
        .map(
            waited ->
                timeout.minusMillis(
                    waited.millis().entrySet().stream()
                        .filter(
                            part ->
                                part.getKey().has(WaitReason.Trait.MORE_NODES_HELP)
                                    && part.getKey().lack() != WaitReason.Lack.NODES_IN_SERVICE
                                    && part.getKey().lack() != WaitReason.Lack.NODES_SET_ASIDE)
                        .mapToLong(Map.Entry::getValue)
                        .sum()))
        .ifPresent(
            left -> {
              if (left.isPositive()) {
                context.after(
                    Collections.max(List.of(left, SHORTEST_PAUSE)),
                    () -> disbandAfter(job, timeout));
              } else {
                context.pods().disband(job);
              }
            });
  }

  private int quorum(Pod pod, Membership membership) {
    if (membership.podGroup().isEmpty() || membership.minAvailable() != null) {
      return Objects.requireNonNullElse(membership.minAvailable(), 0);
    }
    Watch<PodGroup> groups = context.clients.view.podGroups;
    groups.nudge();
    Optional<Integer> size =
        groups
            .find(pod.metadata().namespace() + "/" + membership.podGroup())
            .map(group -> group.spec() == null ? 0 : group.spec().minMember());
    if (size.orElse(0) > JobReader.MAX_GANG) {
      throw new IllegalArgumentException(
          "its PodGroup asks for more than the limit of " + JobReader.MAX_GANG + " members");
    }
    return size.orElse(Application.UNKNOWN_QUORUM);
  }

  private TrackedPod.Task open(TrackedPod tracked, Membership membership, GroupSpec kind) {
    Pod pod = tracked.pod;
    List<GroupSpec> groups =
        Stream.concat(
                membership.taskGroups().stream().map(group -> translator.standIn(group, pod)),
                Stream.of(kind))
            .toList();
    Application application =
        membership.taskGroups().isEmpty()
            ? Application.plain(membership.key())
            : new Application(
                membership.key(),
                0,
                membership.taskGroups().stream().map(TaskGroup::minMember).toList(),
                membership.timeout());
    JobSpec spec =
        new JobSpec(
            membership.name(),
            membership.queue(),
            groups,
            List.of(),
            new TreeMap<>(pod.metadata().labels()),
            JobOptions.of(
                    Map.of(
                        "service",
                        membership.service(),
                        "priority",
                        Math.max(-Integer.MAX_VALUE, pod.spec().priority()),
                        "retry_delay",
                        "0s",
                        "on_disconnect",
                        "keep"))
                .with("topology", membership.topology()),
            application);
    // Of all that a pod says of its owner, only the namespace is more than its author's word.
    long job =
        context
            .pods()
            .open(
                spec,
                new Submitter(Namespaces.user(pod.metadata().namespace()), false, null),
                tracked.reference())
            .id();
    jobsByKey.put(membership.key(), job);
    return new TrackedPod.Task(job, 0);
  }
}
