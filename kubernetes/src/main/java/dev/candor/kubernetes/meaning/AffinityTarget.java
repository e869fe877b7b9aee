package dev.candor.kubernetes.meaning;

import java.util.List;

/**
 * The pods that all of these select carry its mark.
 *
 * @param stayingOnly as for a spread, which does not count pods that are being deleted
 */
record AffinityTarget(List<Selection> selections, boolean stayingOnly) implements Interest {
  @Override
  public boolean concerns(Subject pod) {
    return !(stayingOnly && pod.leaving())
        && selections.stream().allMatch(selection -> selection.selects(pod));
  }

  @Override
  public String mark() {
    return (stayingOnly ? "stays among " : "among ") + selections;
  }
}
