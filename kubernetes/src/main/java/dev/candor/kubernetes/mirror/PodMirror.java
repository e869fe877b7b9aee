package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.meaning.Devices;
import dev.candor.kubernetes.meaning.Endings;
import dev.candor.kubernetes.meaning.Interest;
import dev.candor.kubernetes.meaning.Interests;
import dev.candor.kubernetes.meaning.Kubelets;
import dev.candor.kubernetes.meaning.Relations;
import dev.candor.kubernetes.meaning.Requests;
import dev.candor.kubernetes.meaning.Subject;
import dev.candor.kubernetes.meaning.Translator;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.event.Event;
import dev.candor.model.pod.PodId;
import dev.candor.model.pod.Resident;
import dev.candor.model.state.LiveState;
import dev.candor.store.Loaded;
import dev.candor.store.Write;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the scheduler's tasks, attempts and residents as the pods are. Looking at a pod again does
 * no harm.
 */
final class PodMirror {
  /** Times are in whole seconds. Within one, versions tell the order, as they count up. */
  static final Comparator<TrackedPod> OLDEST_FIRST =
      Comparator.<TrackedPod, Instant>comparing(
              tracked ->
                  Objects.requireNonNullElse(
                      tracked.pod.metadata().creationTimestamp(), Instant.EPOCH))
          .thenComparingInt(tracked -> tracked.firstVersion.length())
          .thenComparing(tracked -> tracked.firstVersion)
          .thenComparing(TrackedPod::uid);

  final Budgets budgets = new Budgets();
  final Translator translator;
  final Applications applications;
  final PodStatusReporter statusReporter;
  final Binder binder;
  final Evictor evictor;
  final Launcher launcher;
  final Deadlines deadlines;

  /** An entry stays until the attempt's end has been announced. */
  final Map<AttemptId, TrackedPod> byAttempt = new HashMap<>();

  private final MirrorContext context;
  private final NodeMirror nodes;
  private final Manifests manifests;
  private final Interests interests = new Interests();
  private final Map<String, TrackedPod> byUid = new HashMap<>();
  private final Leftovers leftovers;
  private final Stalls stalls;
  private Set<TrackedPod> changed = new LinkedHashSet<>();

  PodMirror(MirrorContext context, NodeMirror nodes, Devices devices, Loaded loaded) {
    this.context = context;
    this.nodes = nodes;
    this.manifests = new Manifests(loaded.cluster());
    this.translator = new Translator(context.clients.view, interests, devices);
    this.applications = new Applications(context, translator, loaded.state());
    this.statusReporter = new PodStatusReporter(context);
    this.binder = new Binder(context, this::changed, devices, statusReporter);
    this.deadlines = new Deadlines(context);
    this.evictor = new Evictor(context, this::changed, deadlines);
    this.launcher =
        new Launcher(
            context,
            manifests,
            () -> byAttempt.values().stream().anyMatch(tracked -> tracked.launched));
    this.leftovers = new Leftovers(context, evictor);
    this.stalls = new Stalls(context);
  }

  /** Takes in a pod that the store knows, and the API server is yet to tell of. */
  void expect(TrackedPod tracked) {
    byUid.put(tracked.uid(), tracked);
  }

  void changed(TrackedPod tracked) {
    changed.add(tracked);
  }

  /** Has all the pods that pass the test looked at again. */
  void changed(Predicate<TrackedPod> test) {
    byUid.values().stream()
        .filter(tracked -> !tracked.isOver() && test.test(tracked))
        .forEach(this::changed);
  }

  /** An end is told at once, since a later state of the pod may say less of its cause. */
  void heard(Pod pod, boolean gone) {
    TrackedPod tracked = byUid.computeIfAbsent(pod.metadata().uid(), _ -> new TrackedPod(pod));
    if (tracked.attempt != null && !tracked.gone && !tracked.pod.isBound() && pod.isBound()) {
      statusReporter.bound(pod, tracked.attempt);
    }
    tracked.pod = pod;
    tracked.gone = gone;
    if (pod.isDaemon() && pod.isBound() && !tracked.isOurs()) {
      nodes.daemon(tracked);
    }
    if (!tracked.launched && tracked.task == null) {
      manifests.attemptOf(pod).ifPresent(id -> recognise(tracked, id));
    }
    if (tracked.launched) {
      manifests.attemptOf(pod).ifPresent(id -> leftovers.heard(tracked, id));
    }
    settle(tracked);
  }

  private void recognise(TrackedPod tracked, AttemptId id) {
    tracked.launched = true;
    if (launcher.seen(id)) {
      attach(tracked, id);
      evictor.evict(tracked);
      stalls.watch(tracked, id);
    }
  }

  /** The pod is what the attempt runs. */
  void attach(TrackedPod tracked, AttemptId id) {
    tracked.attempt = id;
    byAttempt.put(id, tracked);
    context.writes.accept(
        new Write.PodReported(
            id, new PodId(tracked.pod.metadata().key(), tracked.pod.metadata().uid())));
    deadlines.watch(tracked, id);
  }

  void ended(Event.AttemptEnded ended) {
    AttemptId id = ended.attempt().id();
    var _ = launcher.seen(id);
    deadlines.forget(id);
    TrackedPod tracked = byAttempt.remove(id);
    if (tracked != null) {
      statusReporter.ended(tracked.pod, ended);
    }
  }

  /** Tells the scheduler what the pod's state means for its attempt. */
  void settle(TrackedPod tracked) {
    changed(tracked);
    Pod pod = tracked.pod;
    LiveState.LiveAttempt live = context.live(tracked).orElse(null);
    if (live == null) {
      return;
    }
    Attempt attempt = live.attempt();
    if (pod.isBound() && !pod.spec().nodeName().equals(attempt.node())) {
      binder.undo(
          new Placed(tracked, attempt),
          "pod %s was bound to %s by someone else"
              .formatted(pod.metadata().key(), pod.spec().nodeName()));
    } else if (tracked.isOver()) {
      if (tracked.launched
          && pod.hasEnded()
          && !pod.hasRun()
          && (live.stop() != null || Kubelets.hasRefused(pod))) {
        context.writes.accept(new Write.Silent(attempt.id()));
      }
      Kubelets.refusesAll(pod).ifPresent(cause -> nodes.rest(attempt.node(), cause));
      long at =
          Endings.finishedAt(pod)
              .map(end -> end.toEpochMilli() - context.scheduler.clockOffset())
              .orElse(context.now);
      context.scheduler.attemptEnded(
          attempt.id(),
          Endings.of(pod, live.stop(), nodes.isLost(attempt.node())),
          at,
          context.now);
    } else if (pod.isBeingDeleted()) {
      context.pods().stop(attempt.id(), Endings.outside(pod, nodes.isLost(attempt.node())));
    } else if (tracked.launched) {
      stalls.review(tracked, attempt.id());
    }
  }

  /**
   * Looks at all that have changed. Their rules are taken in first, since they bear on each other's
   * marks.
   */
  void review() {
    if (changed.isEmpty()) {
      return;
    }
    changed.forEach(this::relate);
    List<Interest> fresh = interests.takeFresh();
    if (!fresh.isEmpty()) {
      changed(
          tracked -> {
            Subject subject = translator.subject(tracked.pod);
            return fresh.stream().anyMatch(interest -> interest.concerns(subject));
          });
      reviewLaunched();
    }
    List<TrackedPod> all = changed.stream().sorted(OLDEST_FIRST).toList();
    changed = new LinkedHashSet<>();
    // Ended pods go last, so that an application's job lasts through a change of its pods.
    all.stream().filter(tracked -> !tracked.isOver()).forEach(this::review);
    all.stream().filter(TrackedPod::isOver).forEach(this::review);
    statusReporter.reconsider();
  }

  void reviewLaunched() {
    context
        .pods()
        .inventory()
        .setLaunched(
            translator.ofLaunched(
                translator.subject(context.clients.taskNamespace, Manifests.LABELS, false),
                nodes.tolerations()));
  }

  private void relate(TrackedPod tracked) {
    Relations before = tracked.relations;
    tracked.relations =
        tracked.isOver()
            ? Relations.NONE
            : Relations.of(tracked.pod, translator.subject(tracked.pod), tracked.isOurs());
    interests.replace(before.interests(), tracked.relations.interests());
  }

  private void review(TrackedPod tracked) {
    if (tracked.attempt != null && context.pods().attempt(tracked.attempt).isEmpty()) {
      tracked.attempt = null;
      applications.leave(tracked);
    }
    if (tracked.attempt == null && tracked.launched) {
      leftovers.clear(tracked);
    } else if (tracked.attempt == null) {
      enrol(tracked);
    }
    context.pods().inventory().put(tracked.uid(), resident(tracked));
    statusReporter.changed(tracked);
    if (tracked.gone) {
      byUid.remove(tracked.uid());
    }
  }

  /**
   * One of ours that is on a node already, by its author's choice or from before, is counted to its
   * queue all the same.
   */
  private void enrol(TrackedPod tracked) {
    Pod pod = tracked.pod;
    if (!tracked.isOurs()
        || tracked.isOver()
        || tracked.doomed
        || pod.isBeingDeleted()
        || (pod.isBound() && !nodes.isHeard(pod.spec().nodeName()))) {
      tracked.rejection = null;
      applications.leave(tracked);
      return;
    }
    if (!pod.isBound()) {
      binder.preparer.releaseDevices(tracked, this::changed);
    }
    applications.enrol(tracked);
    TrackedPod.Task task = tracked.task;
    if (pod.isBound() && task != null) {
      context
          .pods()
          .adopt(task.job(), task.number(), pod.spec().nodeName())
          .ifPresentOrElse(id -> attach(tracked, id), () -> applications.leave(tracked));
    }
  }

  private @Nullable Resident resident(TrackedPod tracked) {
    Attempt attempt = context.live(tracked).map(LiveState.LiveAttempt::attempt).orElse(null);
    if (tracked.isOver() || (attempt == null && !tracked.pod.isBound())) {
      return null;
    }
    Translator.Presence presence = translator.presence(tracked.pod, tracked.relations);
    return attempt == null
        ? new Resident(
            tracked.pod.spec().nodeName(),
            null,
            Requests.beyond(presence.request(), nodes.withheldFor(tracked)),
            presence.marks(),
            List.of())
        : new Resident(
            attempt.node(),
            attempt.id(),
            Requests.beyond(presence.request(), attempt.resources()),
            presence.marks(),
            budgets.of(tracked, context.now));
  }
}
