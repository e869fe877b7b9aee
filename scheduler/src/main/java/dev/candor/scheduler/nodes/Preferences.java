package dev.candor.scheduler.nodes;

import dev.candor.model.constraint.NeighbourRule;
import dev.candor.model.constraint.NodeRule;
import dev.candor.model.constraint.Preference;
import dev.candor.model.job.Constraints;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Orders nodes by what one demand's pods prefer, counting the members that have been seated so far.
 * As in kube-scheduler, node affinity, affinity to pods and spread weigh the same, and each is
 * scaled to the nodes at hand.
 */
final class Preferences {
  private final Demand demand;
  private final List<Preference> all;
  private final Map<Preference, DomainCounts> counts = new LinkedHashMap<>();

  Preferences(Nodes nodes, Demand demand) {
    Constraints constraints = demand.key().constraints();
    this.demand = demand;
    this.all = constraints.preferences();
    for (Preference preference : all) {
      NeighbourRule rule = preference.neighbours();
      if (rule != null) {
        counts.put(preference, new DomainCounts(nodes, demand, constraints, rule));
      }
    }
  }

  /** Counts a member in, of this demand or another. */
  void seat(Demand member, KnownNode node) {
    counts.values().stream()
        .filter(domains -> member.marks().contains(domains.rule().mark()))
        .forEach(domains -> domains.add(node, 1, true));
  }

  /** Nodes that are liked equally keep their order. */
  List<KnownNode> bestFirst(List<KnownNode> ranked) {
    if (all.isEmpty()) {
      return ranked;
    }
    double[] liking = new double[ranked.size()];
    addScaled(liking, ranked, this::ofLabels);
    addScaled(liking, ranked, this::ofNeighbours);
    addScaled(liking, ranked, this::ofSpread);
    double[] tiers = ranked.stream().mapToDouble(node -> NodeScorer.tier(demand, node)).toArray();
    return IntStream.range(0, liking.length)
        .boxed()
        .sorted(
            Comparator.<Integer>comparingDouble(i -> tiers[i]).thenComparingDouble(i -> -liking[i]))
        .map(ranked::get)
        .toList();
  }

  /** From 0 for the worst node to 1 for the best. One that cannot be measured comes after all. */
  private static void addScaled(
      double[] liking, List<KnownNode> nodes, ToDoubleFunction<KnownNode> measure) {
    double[] points = nodes.stream().mapToDouble(measure).toArray();
    DoubleSummaryStatistics range =
        Arrays.stream(points).filter(Double::isFinite).summaryStatistics();
    for (int i = 0; i < points.length; i++) {
      liking[i] +=
          Double.isNaN(points[i])
              ? -1
              : (points[i] - range.getMin()) / Math.max(1, range.getMax() - range.getMin());
    }
  }

  private double ofLabels(KnownNode node) {
    double points = 0;
    for (Preference preference : all) {
      NodeRule rule = preference.nodes();
      points += rule != null && rule.admits(node.node().spec()) ? preference.weight() : 0;
    }
    return points;
  }

  private double ofNeighbours(KnownNode node) {
    double points = 0;
    for (Map.Entry<Preference, DomainCounts> entry : counts.entrySet()) {
      double weighed =
          (double) entry.getKey().weight() * Math.max(0, entry.getValue().around(node));
      points +=
          switch (entry.getValue().rule().kind()) {
            case NEAR -> weighed;
            case APART -> -weighed;
            case SPREAD -> 0;
          };
    }
    return points;
  }

  private double ofSpread(KnownNode node) {
    double points = 0;
    for (DomainCounts domains : counts.values()) {
      if (domains.rule().kind() == NeighbourRule.Kind.SPREAD) {
        int pods = domains.around(node);
        points -= pods < 0 ? Double.NaN : pods;
      }
    }
    return points;
  }
}
