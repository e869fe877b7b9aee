package dev.candor.kubernetes.objects;

import java.util.List;

/** A node must meet one of the terms. */
public record NodeSelector(List<SelectorTerm> nodeSelectorTerms) {
  /** All of it must hold. */
  public record SelectorTerm(List<Expression> matchExpressions, List<Expression> matchFields) {}
}
