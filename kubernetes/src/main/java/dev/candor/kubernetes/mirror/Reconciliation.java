package dev.candor.kubernetes.mirror;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.AttemptId;
import dev.candor.model.node.Node;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.state.LiveState;
import dev.candor.model.state.TaskProgress;
import dev.candor.store.StoredAttempt;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What the store held at the load, until the API server has said what has become of it. */
final class Reconciliation {
  private final MirrorContext context;
  private final PodMirror pods;
  private final NodeMirror nodes;

  private final List<String> nodeNames;
  private final List<TrackedPod> expected = new ArrayList<>();
  private final Set<Long> cancelled;

  Reconciliation(MirrorContext context, PodMirror pods, NodeMirror nodes, LiveState state) {
    this.context = context;
    this.pods = pods;
    this.nodes = nodes;

    this.nodeNames =
        state.nodes().stream()
            .map(Node::spec)
            .filter(spec -> spec.abilities().runsPods())
            .map(NodeSpec::name)
            .toList();
    this.cancelled =
        state.jobs().stream()
            .filter(live -> live.progress().cancellation() != null)
            .map(live -> live.job().id())
            .collect(Collectors.toSet());
    for (TaskProgress task : state.tasks()) {
      if (task.pod() != null) {
        TrackedPod tracked = TrackedPod.missing(task.pod());
        pods.expect(tracked);
        pods.applications.link(tracked, new TrackedPod.Task(task.job(), task.task()));
        expected.add(tracked);
      }
    }
    Set<String> ours = new HashSet<>(nodeNames);
    for (LiveState.LiveAttempt live : state.attempts()) {
      AttemptId id = live.attempt().id();
      TrackedPod tracked = pods.applications.find(id.job(), id.task()).orElse(null);
      if (tracked != null) {
        tracked.attempt = id;
        pods.byAttempt.put(id, tracked);
      } else if (ours.contains(live.attempt().node())) {
        pods.launcher.expect(id);
      }
    }
  }

  /**
   * To be called when the view is first up to date. What it lacks has gone, and what was decided
   * and not done is done now.
   */
  void finish() {
    nodeNames.forEach(nodes::changed);
    List<Placed> unbound = new ArrayList<>();
    for (TrackedPod tracked : expected) {
      pods.settle(tracked);
      Optional<LiveState.LiveAttempt> live = context.live(tracked);
      if (live.isPresent()) {
        pods.evictor.evict(tracked);
        pods.deadlines.watch(tracked, live.get().attempt().id());
        if (!tracked.pod.isBound()) {
          unbound.add(new Placed(tracked, live.get().attempt()));
        }
      } else if (tracked.waits() && cancelled.contains(requireNonNull(tracked.task).job())) {
        pods.evictor.doom(tracked);
      }
    }
    pods.binder.resume(unbound);
    // An attempt's pod is stored when it is first seen.
    pods.launcher.caughtUp(
        id ->
            context
                .host
                .store()
                .attempt(id.job(), id.task(), id.number())
                .map(StoredAttempt::pod)
                .isPresent());
  }
}
