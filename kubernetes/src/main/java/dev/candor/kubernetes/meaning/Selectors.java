package dev.candor.kubernetes.meaning;

import dev.candor.kubernetes.objects.Expression;
import dev.candor.kubernetes.objects.LabelSelector;
import dev.candor.kubernetes.objects.NodeSelector;
import dev.candor.model.constraint.NodeRule;
import dev.candor.model.constraint.Requirement;
import dev.candor.model.text.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Kubernetes' selectors as requirements. */
public final class Selectors {
  /** No label has one of no values. */
  private static final Requirement NEVER =
      new Requirement("none", Requirement.Operator.IN, List.of());

  private Selectors() {}

  /** In a fixed order, so that equal selectors come out equal. An absent one selects nothing. */
  public static List<Requirement> of(@Nullable LabelSelector selector) {
    if (selector == null) {
      return List.of(NEVER);
    }
    return sorted(
        Stream.concat(
            selector.matchLabels().entrySet().stream()
                .map(label -> equal(label.getKey(), label.getValue())),
            selector.matchExpressions().stream().map(test -> requirement(test.key(), test))));
  }

  static List<Requirement> sorted(Stream<Requirement> requirements) {
    return requirements.distinct().sorted(Comparator.comparing(Requirement::toString)).toList();
  }

  static Requirement equal(String key, String value) {
    return new Requirement(key, Requirement.Operator.IN, List.of(value));
  }

  public static boolean select(List<Requirement> requirements, Map<String, String> labels) {
    for (Requirement requirement : requirements) {
      if (!requirement.isMetBy(labels.get(requirement.key()))) {
        return false;
      }
    }
    return true;
  }

  static NodeRule rule(NodeSelector selector, boolean ofVolume) {
    return new NodeRule(
        ofVolume,
        selector.nodeSelectorTerms().stream()
            .map(
                term ->
                    Stream.concat(
                            term.matchExpressions().stream()
                                .map(test -> requirement(test.key(), test)),
                            term.matchFields().stream()
                                .map(
                                    test ->
                                        test.key().equals("metadata.name")
                                            ? requirement("", test)
                                            : NEVER))
                        .toList())
            .toList());
  }

  private static Requirement requirement(String key, Expression test) {
    Requirement.Operator operator =
        switch (test.operator()) {
          // A storage class names no operator.
          case "In", "" -> Requirement.Operator.IN;
          case "NotIn" -> Requirement.Operator.NOT_IN;
          case "Exists" -> Requirement.Operator.EXISTS;
          case "DoesNotExist" -> Requirement.Operator.ABSENT;
          case "Gt" -> Requirement.Operator.ABOVE;
          case "Lt" -> Requirement.Operator.BELOW;
          default ->
              throw new IllegalArgumentException(
                  "the operator " + Words.quote(test.operator()) + " is not one that Candor knows");
        };
    return new Requirement(key, operator, test.values());
  }
}
