package dev.candor.scheduler.jobs;

import dev.candor.model.attempt.Outcome;
import dev.candor.model.attempt.Termination;
import dev.candor.model.event.Event;
import dev.candor.model.node.Node;
import dev.candor.model.node.NodeSpec;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Seat;
import java.util.List;

/** Nodes joining, being lost, drained and resumed. */
public final class NodeControl {
  private final Cluster cluster;

  public NodeControl(Cluster cluster) {
    this.cluster = cluster;
  }

  public void connected(NodeSpec offered) {
    NodeSpec spec =
        new NodeSpec(
            offered.name(),
            offered.resources().withoutZeros(),
            offered.labels(),
            offered.address());
    KnownNode known = cluster.nodes().find(spec.name()).orElse(null);
    if (known == null) {
      put(new Node(spec, true, false, cluster.now(), "joined with " + spec.resources()));
    } else if (!known.node().spec().equals(spec)) {
      new Starts(cluster).lapseOn(known);
      put(
          new Node(
              spec,
              true,
              known.node().drained(),
              cluster.now(),
              "joined again with " + spec.resources()));
    } else if (!known.node().connected()) {
      put(new Node(spec, true, known.node().drained(), cluster.now(), "came back"));
    }
  }

  public void lost(KnownNode known, String message) {
    Node node = known.node();
    if (node.connected()) {
      put(new Node(node.spec(), false, node.drained(), cluster.now(), message));
      Outcome outcome =
          Outcome.of(Termination.NODE_LOST, "node " + known.name() + " was lost: " + message);
      Ends ends = new Ends(cluster);
      List.copyOf(cluster.attempts().on(known))
          .forEach(attempt -> ends.ended(attempt, outcome, cluster.now()));
    }
  }

  public void setDrained(KnownNode known, boolean drained, String by) {
    Node node = known.node();
    if (node.drained() != drained) {
      put(
          new Node(
              node.spec(),
              node.connected(),
              drained,
              cluster.now(),
              (drained ? "drained by " : "resumed by ") + by));
    }
  }

  private void put(Node node) {
    List<Seat> taken =
        cluster.nodes().find(node.spec().name()).stream()
            .flatMap(known -> cluster.attempts().on(known).stream())
            .map(ActiveAttempt::seat)
            .toList();
    cluster.nodes().put(node, taken);
    cluster.emit(new Event.NodeChanged(node));
  }
}
