package dev.candor.kubernetes.mirror;

import dev.candor.kubernetes.meaning.Nodes;
import dev.candor.kubernetes.objects.KubeNode;
import dev.candor.model.api.ChangeView;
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
  private final Term term;
  private Set<String> changed = new TreeSet<>();

  NodeMirror(Term term) {
    this.term = term;
  }

  void changed(String name) {
    changed.add(name);
  }

  boolean isLost(String name) {
    return term.outside.view.nodes.find(name).map(Nodes::isLost).orElse(true);
  }

  boolean isConnected(String name) {
    return term.pods()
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
      if (!term.current && isLost(name)) {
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
    Node known = term.pods().node(name).orElse(null);
    KubeNode node = term.outside.view.nodes.find(name).orElse(null);
    if (known != null && !known.spec().abilities().runsPods()) {
      term.warn(
          "node " + name,
          "node %s of Kubernetes is left out, as an agent has its name; remove that node"
              .formatted(name));
      return;
    }
    NodeSpec spec = node == null ? null : spec(node);
    if (node == null || spec == null) {
      if (known != null) {
        term.scheduler.nodeLost(name, Orchestrator.NODE_DELETED, term.now);
        term.scheduler.removeNode(name, "Kubernetes", term.now);
        term.writes.accept(
            new Write.Changed(
                ChangeView.of(term.now, "Kubernetes", ChangeView.Subject.NODE, name, "removed")));
      }
      return;
    }
    if (known == null || !Nodes.isLost(node)) {
      term.scheduler.nodeConnected(spec, term.now);
    }
    if (Nodes.isLost(node)) {
      term.scheduler.nodeLost(name, "its kubelet has stopped reporting", term.now);
    } else {
      term.scheduler.nodeFault(name, Nodes.fault(node), term.now);
    }
  }

  private @Nullable NodeSpec spec(KubeNode node) {
    String name = node.metadata().name();
    try {
      return Nodes.spec(node, term.outside.view.storageNodes.find(name));
    } catch (IllegalArgumentException fault) {
      term.warn("node " + name, "node %s is left out: %s".formatted(name, fault.getMessage()));
      return null;
    }
  }
}
