package dev.candor.model.constraint;

import dev.candor.model.node.NodeSpec;
import dev.candor.model.text.Words;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A node must meet every requirement of at least one term. An empty term admits no node.
 *
 * @param ofVolume whether it comes from a volume, and not from the pod's own node affinity
 */
public record NodeRule(boolean ofVolume, List<List<Requirement>> terms) {
  /** A rule on the node's own name. */
  public static NodeRule byName(Requirement.Operator operator, List<String> names) {
    return new NodeRule(false, List.of(List.of(new Requirement("", operator, names))));
  }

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
    if (!ofVolume && terms.size() == 1 && terms.getFirst().size() == 1) {
      Requirement only = terms.getFirst().getFirst();
      if (only.key().isEmpty()) {
        return (only.operator() == Requirement.Operator.IN
                ? "its restriction to "
                : "its request to avoid ")
            + Words.list(only.values(), 5);
      }
    }
    return (ofVolume ? "its volume's node affinity " : "its node affinity ")
        + terms.stream().map(List::toString).collect(Collectors.joining(" or "));
  }
}
