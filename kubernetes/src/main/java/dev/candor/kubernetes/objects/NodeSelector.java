package dev.candor.kubernetes.objects;

import java.util.List;

/** A node must meet one of the terms. */
public record NodeSelector(List<Term> nodeSelectorTerms) {
  /** All of it must hold. */
  public record Term(List<Expression> matchExpressions, List<Expression> matchFields) {}
}
