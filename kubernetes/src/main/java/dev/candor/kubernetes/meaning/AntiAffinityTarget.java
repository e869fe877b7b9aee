package dev.candor.kubernetes.meaning;

import dev.candor.model.constraint.NeighbourRule;

/**
 * Anti-affinity binds both sides: the pod that has it carries this mark, and those that it selects
 * must keep away.
 */
record AntiAffinityTarget(Selection selection, String topology) implements Interest {
  @Override
  public boolean concerns(Subject pod) {
    return selection.selects(pod);
  }

  @Override
  public String mark() {
    return "shuns " + selection + " by " + topology;
  }

  NeighbourRule rule() {
    return NeighbourRule.apart(
        "another pod's anti-affinity to %s by %s".formatted(selection, topology), topology, mark());
  }
}
