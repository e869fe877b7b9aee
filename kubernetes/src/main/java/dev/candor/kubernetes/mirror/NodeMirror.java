package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.meaning.Nodes;
import dev.candor.kubernetes.objects.KubeNode;
import dev.candor.model.history.ChangeView;
import dev.candor.model.node.Node;
import dev.candor.model.node.NodeSpec;
import dev.candor.server.loop.Orchestrator;
import dev.candor.store.Write;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Keeps the scheduler's nodes as Kubernetes has them. */
final class NodeMirror {
  private final MirrorContext context;
  private Set<String> changed = new TreeSet<>();

  NodeMirror(MirrorContext context) {
    this.context = context;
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
      boolean before = isConnected(name);
      review(name);
      if (before != isConnected(name)) {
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
    if (Nodes.isLost(node)) {
      context.scheduler.nodeLost(name, "its kubelet has stopped reporting", context.now);
    } else {
      context.scheduler.nodeFault(name, Nodes.fault(node), context.now);
    }
  }

  private @Nullable NodeSpec spec(KubeNode node) {
    String name = node.metadata().name();
    try {
      return Nodes.spec(node, context.clients.view.storageNodes.find(name));
    } catch (IllegalArgumentException fault) {
      context.warn("node " + name, "node %s is left out: %s".formatted(name, fault.getMessage()));
      return null;
    }
  }
}
