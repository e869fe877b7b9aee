package dev.candor.scheduler.nodes;

import static java.util.Objects.requireNonNull;

import dev.candor.model.constraint.NeighbourRule;
import dev.candor.model.job.Constraints;
import dev.candor.model.node.NodeSpec;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/**
 * One rule of one demand, with the pods that it is about counted by domain. A pod that is only
 * planned counts wherever it would be in the way, and nowhere that it would help.
 */
final class DomainCounts {
  private final NeighbourRule rule;
  private final Demand demand;
  private final Constraints constraints;
  private final boolean countsItself;
  private final Map<String, Integer> present = new HashMap<>();
  private final Map<String, Integer> withPlanned = new HashMap<>();

  /** In the emptiest domain of a spread; -1 when it must be found again. */
  private int fewest = -1;

  DomainCounts(Nodes nodes, Demand demand, Constraints constraints, NeighbourRule rule) {
    this.rule = rule;
    this.demand = demand;
    this.constraints = constraints;
    this.countsItself = constraints.marks().contains(rule.mark());
    if (rule.spread() != null && constraints.neighbours().contains(rule)) {
      nodes.all().forEach(node -> add(node, 0, true));
    }
    nodes
        .neighbours()
        .present(rule.mark())
        .forEach((name, pods) -> nodes.find(name).ifPresent(node -> add(node, pods, true)));
    nodes
        .neighbours()
        .planned(rule.mark())
        .forEach((name, pods) -> nodes.find(name).ifPresent(node -> add(node, pods, false)));
  }

  NeighbourRule rule() {
    return rule;
  }

  void add(KnownNode node, int pods, boolean certain) {
    String domain = rule.domainOf(node.node().spec());
    if (domain != null && counts(node)) {
      withPlanned.merge(domain, pods, Integer::sum);
      if (certain) {
        present.merge(domain, pods, Integer::sum);
        fewest = -1;
      }
    }
  }

  /** A spread looks only at nodes that have the keys of all the pod's spreads. */
  private boolean counts(KnownNode node) {
    NeighbourRule.Spread spread = rule.spread();
    if (spread == null) {
      return true;
    }
    NodeSpec spec = node.node().spec();
    return demand.hasRuntime(node)
        && constraints.neighbours().stream()
            .allMatch(other -> other.spread() == null || other.domainOf(spec) != null)
        && (!spread.honoursAffinity()
            || (demand.hasLabels(node)
                && constraints.nodes().stream()
                    .allMatch(own -> own.ofVolume() || own.admits(spec))))
        && (!spread.honoursTaints()
            || (node.node().connected()
                && node.node().fault() == null
                && constraints.untolerated(spec).isEmpty()));
  }

  /** How many are in the node's domain, or -1 if it is in none. */
  int around(KnownNode node) {
    String domain = rule.domainOf(node.node().spec());
    return domain == null ? -1 : withPlanned.getOrDefault(domain, 0);
  }

  boolean allows(KnownNode node) {
    String domain = rule.domainOf(node.node().spec());
    if (domain == null) {
      return rule.kind() == NeighbourRule.Kind.APART;
    }
    return switch (rule.kind()) {
      case APART -> !withPlanned.containsKey(domain);
      case NEAR -> present.containsKey(domain) || (countsItself && present.isEmpty());
      case SPREAD ->
          withPlanned.getOrDefault(domain, 0) + (countsItself ? 1 : 0) - fewest()
              <= requireNonNull(rule.spread()).maxSkew();
    };
  }

  private int fewest() {
    if (fewest < 0) {
      fewest =
          present.size() < Math.max(1, requireNonNull(rule.spread()).minDomains())
              ? 0
              : Collections.min(present.values());
    }
    return fewest;
  }
}
