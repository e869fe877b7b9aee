package dev.candor.scheduler.nodes;

import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** A node with its score, so that a sort works it out only once. */
record ScoredNode(KnownNode node, double score) {
  /** Equal scores keep their order. */
  static List<KnownNode> lowestFirst(Stream<KnownNode> nodes, ToDoubleFunction<KnownNode> scoring) {
    return nodes
        .map(node -> new ScoredNode(node, scoring.applyAsDouble(node)))
        .sorted(Comparator.comparingDouble(ScoredNode::score))
        .map(ScoredNode::node)
        .toList();
  }
}
