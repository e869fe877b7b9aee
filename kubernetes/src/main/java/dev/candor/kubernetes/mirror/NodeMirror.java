package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.meaning.Devices;
import dev.candor.kubernetes.meaning.Nodes;
import dev.candor.kubernetes.meaning.Requests;
import dev.candor.kubernetes.objects.KubeNode;
import dev.candor.model.attempt.AttemptId;
import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Stop;
import dev.candor.model.attempt.Termination;
import dev.candor.model.constraint.Toleration;
import dev.candor.model.history.ChangeView;
import dev.candor.model.job.OnDisconnect;
import dev.candor.model.node.Node;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.resource.Resources;
import dev.candor.model.state.LiveState;
import dev.candor.server.loop.Orchestrator;
import dev.candor.store.Write;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Keeps the scheduler's nodes as Kubernetes has them. */
final class NodeMirror {
  private static final String SILENT = "its kubelet has stopped reporting";

  private final MirrorContext context;
  private Set<String> changed = new TreeSet<>();

  private final Devices devices;

  /** By node and uid, what the pods take that come with a node. */
  private final Map<String, Map<String, Resources>> daemons = new HashMap<>();

  /** Why, for the nodes whose kubelet has just refused a pod. */
  private final Map<String, String> resting = new HashMap<>();

  /**
   * The silent nodes that are not down, since a task may still run there that must not run twice.
   */
  private final Set<String> awaited = new HashSet<>();

  private final Map<String, Toleration> tolerations = new TreeMap<>();
  private boolean hasNewTolerations;

  NodeMirror(MirrorContext context, Devices devices) {
    this.context = context;
    this.devices = devices;
  }

  void daemon(TrackedPod tracked) {
    String node = tracked.pod.spec().nodeName();
    Map<String, Resources> own = daemons.computeIfAbsent(node, _ -> new HashMap<>());
    Resources request = tracked.isOver() ? null : Requests.of(tracked.pod);
    if (!Objects.equals(
        request, request == null ? own.remove(tracked.uid()) : own.put(tracked.uid(), request))) {
      changed(node);
    }
    if (own.isEmpty()) {
      daemons.remove(node);
    }
  }

  /** What its node leaves out of its offer for the pod's sake. */
  Resources withheldFor(TrackedPod tracked) {
    return daemons
        .getOrDefault(tracked.pod.spec().nodeName(), Map.of())
        .getOrDefault(tracked.uid(), Resources.NONE);
  }

  /** A kubelet refuses pods some seconds before its conditions say why. */
  void rest(String name, String cause) {
    if (resting.putIfAbsent(name, cause) == null) {
      changed(name);
      context.after(
          context.clients.patience.rest(),
          () -> {
            resting.remove(name);
            context.post(() -> changed(name), true);
          });
    }
  }

  /** An attempt there has ended, or been told to. */
  void reconsider(String name) {
    if (awaited.contains(name)) {
      context.post(() -> changed(name), true);
    }
  }

  Map<String, Toleration> tolerations() {
    return Map.copyOf(tolerations);
  }

  boolean takeNewTolerations() {
    boolean any = hasNewTolerations;
    hasNewTolerations = false;
    return any;
  }

  /** Whether what Kubernetes says of its pods can be believed. */
  boolean isHeard(String name) {
    return isConnected(name) && !awaited.contains(name);
  }

  void changed(String name) {
    changed.add(name);
  }

  boolean isLost(String name) {
    return context.clients.view.nodes.find(name).map(Nodes::isLost).orElse(true);
  }

  boolean isConnected(String name) {
    return context
        .pods()
        .node(name)
        .filter(node -> node.connected() && node.spec().abilities().runsPods())
        .isPresent();
  }

  /** Returns the nodes that have come or gone. */
  Set<String> review() {
    Set<String> names = changed;
    changed = new TreeSet<>();
    Set<String> turned = new HashSet<>();
    for (String name : names) {
      // The watch of pods may be behind, and yet to tell of one that ended before its node went.
      if (!context.current && isLost(name)) {
        changed.add(name);
        continue;
      }
      boolean before = isHeard(name);
      boolean wasAwaited = awaited.remove(name);
      review(name);
      if (wasAwaited || before != isHeard(name)) {
        turned.add(name);
      }
    }
    return turned;
  }

  private void review(String name) {
    Node known = context.pods().node(name).orElse(null);
    KubeNode node = context.clients.view.nodes.find(name).orElse(null);
    if (known != null && !known.spec().abilities().runsPods()) {
      context.warn(
          "node " + name,
          "node %s of Kubernetes is left out, as an agent has its name; remove that node"
              .formatted(name));
      return;
    }
    NodeSpec spec = node == null ? null : spec(node);
    if (node == null || spec == null) {
      if (known != null) {
        context.scheduler.nodeLost(name, Orchestrator.NODE_DELETED, context.now);
        context.scheduler.removeNode(name, "Kubernetes", context.now);
        context.writes.accept(
            new Write.Changed(
                ChangeView.of(
                    context.now, "Kubernetes", ChangeView.Subject.NODE, name, "removed")));
      }
      return;
    }
    if (known == null || !Nodes.isLost(node)) {
      context.scheduler.nodeConnected(spec, context.now);
    }
    Nodes.resourceTolerations(node)
        .forEach(
            (resource, toleration) ->
                hasNewTolerations |= tolerations.put(resource, toleration) == null);
    if (Nodes.isLost(node)) {
      lose(name, Nodes.isShutDown(node));
    } else {
      context.scheduler.nodeFault(
          name, Optional.ofNullable(Nodes.fault(node)).orElse(resting.get(name)), context.now);
    }
  }

  /**
   * A silent kubelet stops nothing, and its containers may well run on. So a task that must not run
   * twice is not replaced until its pod is known to have ended.
   */
  private void lose(String name, boolean isShutDown) {
    List<LiveState.LiveAttempt> attempts = context.scheduler.inspect(context.now).attemptsOn(name);
    List<LiveState.LiveAttempt> single =
        attempts.stream().filter(live -> !isShutDown && mustNotRunTwice(live)).toList();
    if (single.isEmpty()) {
      context.scheduler.nodeLost(name, SILENT, context.now);
      return;
    }
    awaited.add(name);
    String fault =
        "%s, and its tasks may still run; they wait for it, unless you make sure that it is off and run 'candor remove %s'"
            .formatted(SILENT, name);
    context.warn("silent " + name, "node %s: %s".formatted(name, fault));
    context.scheduler.nodeFault(name, fault, context.now);
    String message = "node " + name + " was lost: " + SILENT;
    for (LiveState.LiveAttempt live : attempts) {
      AttemptId id = live.attempt().id();
      if (!single.contains(live)) {
        Stop stop = live.stop();
        context.scheduler.attemptEnded(
            id,
            stop != null && stop.termination() == Termination.CANCELLED
                ? Outcome.of(stop.termination(), stop.message())
                : Outcome.of(Termination.NODE_LOST, message),
            context.now,
            context.now);
      } else if (onDisconnect(live) == OnDisconnect.STOP) {
        context.pods().stop(id, new Stop(Termination.NODE_LOST, message, null));
      }
    }
  }

  /** What has been cancelled will not run again. */
  private boolean mustNotRunTwice(LiveState.LiveAttempt live) {
    Stop stop = live.stop();
    return onDisconnect(live) != OnDisconnect.KEEP
        && (stop == null || stop.termination() != Termination.CANCELLED);
  }

  private OnDisconnect onDisconnect(LiveState.LiveAttempt live) {
    return context
        .pods()
        .job(live.attempt().id().job())
        .map(job -> job.spec().options().onDisconnect())
        .orElse(OnDisconnect.KEEP);
  }

  private @Nullable NodeSpec spec(KubeNode node) {
    String name = node.metadata().name();
    try {
      return Nodes.spec(
          node,
          context.clients.view.storageNodes.find(name),
          devices,
          daemons.getOrDefault(name, Map.of()).values().stream()
              .reduce(Resources.NONE, Resources::plus));
    } catch (IllegalArgumentException fault) {
      context.warn("node " + name, "node %s is left out: %s".formatted(name, fault.getMessage()));
      return null;
    }
  }
}
