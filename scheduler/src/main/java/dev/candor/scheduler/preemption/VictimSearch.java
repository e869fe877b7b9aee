package dev.candor.scheduler.preemption;

import static java.util.Objects.requireNonNull;

import dev.candor.model.config.PreemptionRule;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.Domains;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Need;
import dev.candor.scheduler.nodes.NeighbourFilter;
import dev.candor.scheduler.nodes.Nodes;
import dev.candor.scheduler.nodes.Packer;
import dev.candor.scheduler.nodes.Placement;
import dev.candor.scheduler.nodes.Seat;
import dev.candor.scheduler.queues.Account;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.Function;

/**
 * Proves a whole placement for one ask before anything stops.
 *
 * <p>Each task takes the node that is cheapest to clear; then the limits are cleared. That is exact
 * for one task short of room. For a gang or a limit it is greedy, so where there are few candidates
 * they are also searched all together. Last, every victim that can be spared is.
 */
final class VictimSearch {
  private static final int FEW_CANDIDATES = 64;

  /** The trial has the victims stopped, and the placement's seats still free. */
  record Plan(Trial trial, Placement placement) {}

  private final ActiveJob claimant;
  private final Ask ask;
  private final Nodes nodes;
  private final PreemptionPolicy policy;
  private final Function<Demand, BitSet> allowed;
  private final VictimCandidates candidates;
  private final Trial trial;
  private final NeighbourFilter neighbours;

  private VictimSearch(
      Cluster cluster,
      ActiveJob claimant,
      Ask ask,
      PreemptionPolicy policy,
      Function<Demand, BitSet> allowed,
      VictimCandidates candidates) {
    this.allowed = allowed;
    this.claimant = claimant;
    this.ask = ask;
    this.nodes = cluster.nodes();
    this.policy = policy;
    this.candidates = candidates;
    this.trial = new Trial(cluster);
    this.neighbours = NeighbourFilter.of(cluster.nodes(), ask);
  }

  /**
   * A gang that must lie in one domain is tried in each that could hold it, and takes the cheapest.
   */
  static Optional<Plan> find(
      Cluster cluster,
      ActiveJob claimant,
      Ask ask,
      PreemptionPolicy policy,
      VictimCandidates candidates) {
    String label = ask.confinement();
    if (label == null) {
      return new VictimSearch(cluster, claimant, ask, policy, policy::scope, candidates).plan();
    }
    // Under a limit, a victim helps wherever it runs.
    boolean limited = !claimant.queueUser().allows(Account::planned, ask.total());
    return new Domains(cluster.nodes(), ask, label, policy::scope, KnownNode::empty)
        .sufficient()
        .flatMap(
            domain ->
                new VictimSearch(
                        cluster,
                        claimant,
                        ask,
                        policy,
                        domain.narrow(policy::scope),
                        limited ? candidates : candidates.on(cluster.nodes().among(domain.nodes())))
                    .plan().stream())
        .min(Comparator.comparingDouble(plan -> plan.trial().cost()));
  }

  private Optional<Plan> plan() {
    boolean exact = ask.tasks() == 1 && limitsAllow(ask.total());
    boolean found = clearNodes() && clearLimits() && provenPlacement().isPresent();
    if (found) {
      spareNeedlessVictims();
    }
    if (!exact && candidates.all().size() <= FEW_CANDIDATES) {
      Map<Victim, PreemptionRule> greedy = new LinkedHashMap<>(trial.stopped());
      double bound = found ? trial.cost() : Double.MAX_VALUE;
      trial.spareAll();
      Optional<CheapestSet.Choice> better =
          CheapestSet.find(trial, policy, candidates.all(), new WholeGoal(), bound);
      better.map(CheapestSet.Choice::victims).orElse(greedy).forEach(trial::stop);
      found |= better.isPresent();
      if (better.isPresent()) {
        spareNeedlessVictims();
      }
    }
    return found
        ? provenPlacement().map(placement -> new Plan(trial, placement))
        : Optional.empty();
  }

  private boolean clearNodes() {
    List<Seat> seats = new ArrayList<>();
    boolean cleared = true;
    for (Need need : Packer.hardestFirst(ask)) {
      for (int i = 0; i < need.count() && cleared; i++) {
        Optional<Seat> seat = freeSeat(need).or(() -> clearOneSeat(need));
        seat.ifPresent(trial::take);
        seat.ifPresent(seats::add);
        seat.ifPresent(taken -> neighbours.seat(need.demand(), taken.node()));
        cleared = seat.isPresent();
      }
    }
    seats.forEach(trial::give);
    if (ask.tasks() > 1 || ask.mindsNeighbours()) {
      candidates.forgetFloors();
    }
    return cleared;
  }

  private Optional<Seat> freeSeat(Need need) {
    return trial
        .pack(Ask.one(need.group(), need.demand()), this::scope)
        .map(placement -> placement.entries().getFirst().seat());
  }

  /** The nodes that the policy allows, and the neighbours too. */
  private BitSet scope(Demand demand) {
    BitSet scope = allowed.apply(demand);
    if (!demand.mindsNeighbours()) {
      return scope;
    }
    BitSet left = new BitSet();
    nodes
        .among(scope)
        .filter(node -> neighbours.allows(demand, node))
        .forEach(node -> left.set(node.index()));
    return left;
  }

  private Optional<Seat> clearOneSeat(Need need) {
    BitSet scope = scope(need.demand());
    PriorityQueue<VictimCandidates.OnNode> nodes = candidates.nodes(need.demand());
    List<VictimCandidates.OnNode> tried = new ArrayList<>();
    CheapestSet.Choice best = null;
    double bound = Double.MAX_VALUE;
    while (!nodes.isEmpty() && nodes.element().floor() < bound) {
      VictimCandidates.OnNode entry = nodes.remove();
      tried.add(entry);
      if (scope.get(entry.node.index())) {
        best =
            CheapestSet.find(trial, policy, entry.victims, new NodeGoal(need, entry.node), bound)
                .orElse(best);
        bound = best == null ? bound : best.cost();
        entry.setFloor(bound);
      }
    }
    for (VictimCandidates.OnNode entry : tried) {
      // What these victims leave over may make the next seat there cheaper.
      if (best != null && entry.victims.stream().anyMatch(best.victims()::containsKey)) {
        entry.setFloor(0);
      }
      nodes.add(entry);
    }
    if (best == null) {
      return Optional.empty();
    }
    best.victims().forEach(trial::stop);
    return freeSeat(need);
  }

  private boolean clearLimits() {
    Tally total = ask.total();
    for (Victim victim : candidates.all()) {
      if (victim.isLeaving()) {
        continue;
      }
      if (limitsAllow(total)) {
        break;
      }
      if (!trial.stopped().containsKey(victim)
          && easesLimit(victim, total)
          && policy.rule(victim, trial) instanceof Ruling.Allowed(PreemptionRule rule)) {
        trial.stop(victim, rule);
      }
    }
    return limitsAllow(total);
  }

  private boolean limitsAllow(Tally total) {
    return claimant.queueUser().allows(trial::use, total);
  }

  private boolean easesLimit(Victim victim, Tally total) {
    return claimant.queueUser().accounts().stream()
        .anyMatch(
            account ->
                account.includes(victim.job.queueUser())
                    && holdsAny(victim, account.exceeded(trial.use(account), total)));
  }

  private static boolean holdsAny(Victim victim, BitSet slots) {
    return slots.stream().anyMatch(slot -> victim.held.get(slot) > 0);
  }

  private void spareNeedlessVictims() {
    List<Victim> costliestFirst =
        trial.stopped().keySet().stream()
            .sorted(Comparator.comparingDouble(victim -> -victim.cost))
            .toList();
    for (Victim victim : costliestFirst) {
      PreemptionRule rule = requireNonNull(trial.stopped().get(victim));
      trial.spare(victim);
      if (provenPlacement().isEmpty()) {
        trial.stop(victim, rule);
      }
    }
  }

  private Optional<Placement> provenPlacement() {
    return trial
        .pack(ask, allowed)
        .filter(placement -> limitsAllow(placement.total()) && policy.accepts(trial, placement));
  }

  /** Room for one task on one node. */
  private final class NodeGoal implements CheapestSet.Goal {
    private final Need need;
    private final KnownNode node;

    NodeGoal(Need need, KnownNode node) {
      this.need = need;
      this.node = node;
    }

    @Override
    public boolean hasRoom() {
      return need.demand().copies(trial.room(node)) > 0;
    }

    @Override
    public boolean isAcceptable() {
      return policy.accepts(
          trial,
          new Placement(
              List.of(
                  new Placement.Entry(need.group(), need.demand().seat(node, trial.room(node))))));
    }

    @Override
    public boolean isHelpedBy(Victim victim) {
      return holdsAny(victim, need.demand().scarce(node, trial.room(node)));
    }
  }

  /** Room and allowance for the whole ask. */
  private final class WholeGoal implements CheapestSet.Goal {
    @Override
    public boolean hasRoom() {
      return limitsAllow(ask.total()) && trial.holds(ask, allowed);
    }

    @Override
    public boolean isAcceptable() {
      return provenPlacement().isPresent();
    }

    @Override
    public boolean isHelpedBy(Victim victim) {
      return easesLimit(victim, ask.total()) || !trial.holds(ask, allowed);
    }
  }
}
