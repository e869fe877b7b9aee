package dev.candor.kubernetes.meaning;

import dev.candor.model.constraint.NeighbourRule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * What the rules of all live pods are about. Only that turns a pod's labels into marks, so pods
 * that no rule tells apart stay alike.
 */
public final class Interests {
  private final Map<Interest, Integer> holders = new HashMap<>();
  private List<Interest> fresh = new ArrayList<>();

  /** Counts a pod's interests out and in. */
  public void replace(List<Interest> before, List<Interest> after) {
    for (Interest interest : after) {
      if (holders.merge(interest, 1, Integer::sum) == 1) {
        fresh.add(interest);
      }
    }
    before.forEach(
        interest ->
            holders.computeIfPresent(interest, (_, count) -> count == 1 ? null : count - 1));
  }

  /**
   * Those that have come since it was last asked. The pods that they concern must be looked at
   * again.
   */
  public List<Interest> takeFresh() {
    List<Interest> taken = fresh;
    fresh = new ArrayList<>();
    return taken;
  }

  /** A pod's own relations, with all that the others' add to them. */
  Relations complete(Relations own, Subject pod) {
    List<NeighbourRule> rules = new ArrayList<>(own.rules());
    SortedSet<String> marks = new TreeSet<>(own.marks());
    for (Interest interest : holders.keySet()) {
      if (interest.concerns(pod)) {
        switch (interest) {
          case AffinityTarget sought -> marks.add(sought.mark());
          case AntiAffinityTarget shunned -> rules.add(shunned.rule());
        }
      }
    }
    rules.subList(own.rules().size(), rules.size()).sort(Comparator.comparing(NeighbourRule::mark));
    return new Relations(
        rules.stream().distinct().toList(), List.copyOf(marks), own.interests(), own.preferences());
  }
}
