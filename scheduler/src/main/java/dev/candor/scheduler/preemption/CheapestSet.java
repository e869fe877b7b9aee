package dev.candor.scheduler.preemption;

import dev.candor.model.config.PreemptionRule;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Branch and bound for the set of victims that meets a goal and loses least work. */
final class CheapestSet {
  /** The first set found is the greedy one. These steps are for bettering it. */
  private static final int STEPS = 2_000;

  /** What the victims are for. */
  interface Goal {
    /** Whether enough is free. More victims never undo this. */
    boolean hasRoom();

    /** Given enough room, whether the policy allows this outcome. */
    boolean isAcceptable();

    /** Whether stopping the victim would bring the goal any nearer. */
    boolean isHelpedBy(Victim victim);
  }

  /** Victims, in the order in which they were judged. */
  record Choice(Map<Victim, PreemptionRule> victims, double cost) {}

  private final Trial trial;
  private final PreemptionPolicy policy;
  private final List<Victim> candidates;
  private final Goal goal;
  private final Map<Victim, PreemptionRule> path = new LinkedHashMap<>();
  private @Nullable Choice best;
  private double bound;
  private int stepsLeft;

  private CheapestSet(
      Trial trial, PreemptionPolicy policy, List<Victim> candidates, Goal goal, double bound) {
    this.trial = trial;
    this.policy = policy;
    this.candidates = candidates;
    this.goal = goal;
    this.bound = bound;
    this.stepsLeft = STEPS + candidates.size();
  }

  /**
   * Searches candidates, given cheapest first, for a set below the bound. The trial is left as it
   * was.
   */
  static Optional<Choice> find(
      Trial trial, PreemptionPolicy policy, List<Victim> candidates, Goal goal, double bound) {
    CheapestSet search =
        new CheapestSet(
            trial,
            policy,
            candidates.stream()
                .filter(
                    victim ->
                        victim.cost < bound
                            && !victim.isLeaving()
                            && !trial.stopped().containsKey(victim))
                .toList(),
            goal,
            bound);
    if (search.allWouldDo()) {
      search.explore(0, 0);
    }
    return Optional.ofNullable(search.best);
  }

  private boolean allWouldDo() {
    Map<Victim, PreemptionRule> allowed = new LinkedHashMap<>();
    for (Victim victim : candidates) {
      if (policy.rule(victim, trial) instanceof Ruling.Allowed(PreemptionRule rule)) {
        allowed.put(victim, rule);
      }
    }
    allowed.forEach(trial::stop);
    boolean enough = goal.hasRoom();
    allowed.keySet().forEach(trial::spare);
    return enough;
  }

  private void explore(int from, double cost) {
    if (goal.hasRoom()) {
      if (goal.isAcceptable()) {
        best = new Choice(new LinkedHashMap<>(path), cost);
        bound = cost;
      }
      return;
    }
    Set<List<Object>> tried = new HashSet<>();
    for (int i = from;
        i < candidates.size() && stepsLeft > 0 && cost + candidates.get(i).cost < bound;
        i++) {
      Victim victim = candidates.get(i);
      if (!tried.contains(victim.kind)
          && goal.isHelpedBy(victim)
          && policy.rule(victim, trial) instanceof Ruling.Allowed(PreemptionRule rule)) {
        tried.add(victim.kind);
        stepsLeft--;
        trial.stop(victim, rule);
        path.put(victim, rule);
        explore(i + 1, cost + victim.cost);
        path.remove(victim);
        trial.spare(victim);
      }
    }
  }
}
