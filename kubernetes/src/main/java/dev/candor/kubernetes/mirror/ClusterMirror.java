package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.api.View;
import dev.candor.kubernetes.meaning.Devices;
import dev.candor.kubernetes.meaning.Translator;
import dev.candor.kubernetes.objects.Budget;
import dev.candor.kubernetes.objects.DeviceClaim;
import dev.candor.kubernetes.objects.DeviceClass;
import dev.candor.kubernetes.objects.DeviceSlice;
import dev.candor.kubernetes.objects.Item;
import dev.candor.kubernetes.objects.KubeNode;
import dev.candor.kubernetes.objects.Namespace;
import dev.candor.kubernetes.objects.Pod;
import dev.candor.kubernetes.objects.PodGroup;
import dev.candor.kubernetes.objects.StorageClass;
import dev.candor.kubernetes.objects.StorageNode;
import dev.candor.kubernetes.objects.Volume;
import dev.candor.kubernetes.objects.VolumeClaim;
import dev.candor.model.attempt.Attempt;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Termination;
import dev.candor.model.config.Config;
import dev.candor.model.constraint.NodeRule;
import dev.candor.model.event.Event;
import dev.candor.model.job.Job;
import dev.candor.model.job.JobStatus;
import dev.candor.scheduler.Scheduler;
import dev.candor.scheduler.jobs.Lifecycle;
import dev.candor.server.loop.Orchestrator;
import dev.candor.store.Loaded;
import dev.candor.store.Write;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns Kubernetes' news into commands before each pass, and the pass's events into requests after
 * it.
 */
public final class ClusterMirror implements Orchestrator.Mirror, View.Follower {
  private final MirrorContext context;
  private final NodeMirror nodes;
  private final PodMirror pods;
  private final Devices devices;
  private final Set<Long> cancelled = new HashSet<>();
  private @Nullable Reconciliation reconciliation;
  private @Nullable Config config;

  // What this turn's news has touched, each of which takes a look at every pod.
  private boolean claimsChanged;
  private boolean driversChanged;
  private boolean devicesChanged;
  private boolean podGroupsChanged;
  private final Set<String> namespaces = new HashSet<>();

  public ClusterMirror(
      KubernetesClients clients,
      Loaded loaded,
      Scheduler scheduler,
      Consumer<Write> writes,
      Host host) {
    context = new MirrorContext(clients, scheduler, writes, host);
    devices = new Devices(clients.view);
    nodes = new NodeMirror(context, devices);
    pods = new PodMirror(context, nodes, devices, loaded);
    reconciliation = new Reconciliation(context, pods, nodes, loaded.state());
    namespaces.add(clients.taskNamespace);
  }

  /** Nothing that it has asked for is done from now on. */
  public void end() {
    context.end();
  }

  /** What merely runs, or has been bound, frees no room and so can wait for a batch. */
  @Override
  public void changed(Item item, boolean gone) {
    boolean routine =
        !gone
            && item instanceof Pod pod
            && pod.isBound()
            && !pod.hasEnded()
            && pod.spec().schedulerName().equals(Pod.SCHEDULER);
    context.post(() -> read(item, gone), !routine);
  }

  @Override
  public void current(boolean current) {
    context.post(
        () -> {
          context.current = current;
          context.pods().inventory().setCurrent(current);
          if (current && reconciliation != null) {
            reconciliation.finish();
            reconciliation = null;
          } else if (current) {
            pods.launcher.caughtUp(_ -> false);
          }
        },
        true);
  }

  private void read(Item item, boolean gone) {
    switch (item) {
      case Pod pod -> pods.heard(pod, gone);
      case KubeNode _ -> nodes.changed(item.metadata().name());
      case StorageNode _ -> {
        nodes.changed(item.metadata().name());
        driversChanged = true;
      }
      case Budget budget -> {
        if (pods.budgets.put(budget, gone)) {
          namespaces.add(item.metadata().namespace());
        }
      }
      case Namespace _ -> namespaces.add(item.metadata().name());
      case PodGroup _ -> podGroupsChanged = true;
      case Volume _, VolumeClaim _, StorageClass _ -> claimsChanged = true;
      case DeviceClass _, DeviceSlice _ -> devicesChanged = true;
      case DeviceClaim claim -> {
        pods.binder.preparer.devices.heard(claim, gone);
        claimsChanged = true;
      }
    }
  }

  @Override
  public void before(long now) {
    context.now = now;
    context.readNews();
    if (devicesChanged) {
      reviewDevices();
    }
    if (context.current) {
      pods.binder.preparer.leave(nodes::isLost);
    }
    Set<String> turned = nodes.review();
    if (!turned.isEmpty()) {
      pods.changed(
          tracked ->
              turned.contains(tracked.pod.spec().nodeName())
                  || (tracked.attempt != null && !tracked.pod.isBound()));
    }
    reviewTheRest();
    pods.review();
    if (claimsChanged) {
      claimsChanged = false;
      pods.binder.preparer.review();
    }
    // A timer may ask whether a place still holds, so it comes after the news.
    context.runTimers();
    pods.review();
  }

  private void reviewDevices() {
    List<NodeRule> before = devices.rulesForGpus();
    devices.review().forEach(nodes::changed);
    if (!before.equals(devices.rulesForGpus())) {
      pods.changed(TrackedPod::waits);
      pods.reviewLaunched();
    }
    devicesChanged = false;
    claimsChanged = true;
  }

  private void reviewTheRest() {
    if (!namespaces.isEmpty()) {
      pods.changed(tracked -> namespaces.contains(tracked.pod.metadata().namespace()));
    }
    if (nodes.takeNewTolerations() || !namespaces.isEmpty()) {
      pods.reviewLaunched();
    }
    if ((driversChanged && pods.translator.reviewDrivers()) || claimsChanged) {
      pods.changed(tracked -> Translator.hasClaims(tracked.pod));
    }
    Config present = context.pods().config();
    if (podGroupsChanged || !present.equals(config)) {
      pods.changed(tracked -> tracked.waits() || tracked.rejection != null);
    }
    pods.budgets.tell(context.pods().inventory());
    config = present;
    driversChanged = false;
    podGroupsChanged = false;
    namespaces.clear();
  }

  @Override
  public List<Runnable> after(List<Event> events, long now) {
    for (Event event : events) {
      switch (event) {
        case Event.AttemptStarted(Job job, Attempt attempt) -> started(job, attempt);
        case Event.StopOrdered ordered -> stopped(ordered);
        case Event.AttemptEnded ended -> {
          pods.ended(ended);
          nodes.reconsider(ended.attempt().node());
        }
        case Event.JobEnded(JobStatus status) -> {
          pods.applications.ended(status.job());
          cancelled.remove(status.job().id());
          evictWaiting(status.job());
        }
        // A node that an operator has removed joins again, as long as Kubernetes has it.
        case Event.NodeRemoved(_, String name, _) -> context.post(() -> nodes.changed(name), true);
        default -> {}
      }
    }
    pods.binder.bindStarted();
    if (!events.isEmpty()) {
      pods.statusReporter.reconsider();
    }
    pods.statusReporter.review();
    return context.takeEffects();
  }

  private void started(Job job, Attempt attempt) {
    AttemptId id = attempt.id();
    if (pods.byAttempt.containsKey(id) || !nodes.isConnected(attempt.node())) {
      return;
    }
    if (Lifecycle.of(job.spec()).ownsTasks()) {
      pods.launcher.launch(id);
      return;
    }
    TrackedPod tracked = pods.applications.find(id.job(), id.task()).orElseThrow();
    pods.attach(tracked, id);
    pods.statusReporter.changed(tracked);
    pods.binder.started(job, new Placed(tracked, attempt));
  }

  private void stopped(Event.StopOrdered ordered) {
    if (ordered.stop().termination() == Termination.CANCELLED
        && cancelled.add(ordered.job().id())) {
      evictWaiting(ordered.job());
    }
    nodes.reconsider(ordered.attempt().node());
    TrackedPod tracked = pods.byAttempt.get(ordered.attempt().id());
    if (tracked != null) {
      pods.evictor.evict(tracked);
    } else if (nodes.isConnected(ordered.attempt().node())) {
      pods.launcher.stopUnseen(ordered.attempt().id());
    }
  }

  /** The pods that a cancelled job still has would otherwise come back as a new job. */
  private void evictWaiting(Job job) {
    for (TrackedPod tracked : pods.applications.podsOf(job.id())) {
      if (tracked.attempt == null) {
        pods.evictor.doom(tracked);
        pods.applications.leave(tracked);
        pods.statusReporter.changed(tracked);
      }
    }
  }

  @Override
  public void giveUp(String node, String by, long now) {
    if (nodes.isConnected(node) && nodes.isLost(node)) {
      context.scheduler.nodeLost(node, "given up by " + by, now);
      context.post(() -> pods.changed(tracked -> tracked.pod.spec().nodeName().equals(node)), true);
    }
  }

  @Override
  public OptionalLong nextTurn() {
    return LongStream.concat(
            context.nextTimer().stream(), pods.statusReporter.nextReview().stream())
        .min();
  }
}
