package dev.candor.model.constraint;

import dev.candor.model.node.NodeSpec;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A node must meet every requirement of at least one term. An empty term admits no node.
 *
 * @param ofVolume whether it comes from a volume, and not from the pod's own node affinity
 */
public record NodeRule(boolean ofVolume, List<List<Requirement>> terms) {
  public boolean admits(NodeSpec node) {
    return terms.stream()
        .anyMatch(
            term ->
                !term.isEmpty()
                    && term.stream()
                        .allMatch(
                            test ->
                                test.isMetBy(
                                    test.key().isEmpty()
                                        ? node.name()
                                        : node.labels().get(test.key()))));
  }

  @Override
  public String toString() {
    return (ofVolume ? "its volume's node affinity " : "its node affinity ")
        + terms.stream().map(List::toString).collect(Collectors.joining(" or "));
  }
}
