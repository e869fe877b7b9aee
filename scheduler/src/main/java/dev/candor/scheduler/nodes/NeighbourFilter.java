package dev.candor.scheduler.nodes;

import dev.candor.model.constraint.NeighbourRule;
import dev.candor.model.job.Constraints;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Judges nodes for the tasks of one ask by who else is there, counting the members that have been
 * seated so far. No index depends on it: it only narrows what they offer. It lasts until the next
 * change.
 */
public final class NeighbourFilter {
  private final Map<Demand, List<DomainCounts>> byDemand = new LinkedHashMap<>();

  public NeighbourFilter(Nodes nodes, Stream<Demand> demands) {
    demands
        .filter(Demand::mindsNeighbours)
        .distinct()
        .forEach(
            demand -> {
              Constraints constraints = demand.key().constraints();
              byDemand.put(
                  demand,
                  constraints.neighbours().stream()
                      .map(rule -> new DomainCounts(nodes, demand, constraints, rule))
                      .toList());
            });
  }

  public static NeighbourFilter of(Nodes nodes, Ask ask) {
    return new NeighbourFilter(nodes, ask.needs().stream().map(Need::demand));
  }

  /** The first rule that keeps a task of the demand from the node. */
  public @Nullable NeighbourRule objection(Demand demand, KnownNode node) {
    for (DomainCounts counts : byDemand.getOrDefault(demand, List.of())) {
      if (!counts.allows(node)) {
        return counts.rule();
      }
    }
    return null;
  }

  public boolean allows(Demand demand, KnownNode node) {
    return objection(demand, node) == null;
  }

  /** Counts a member in, for those that are judged after it. */
  public void seat(Demand demand, KnownNode node) {
    for (List<DomainCounts> domains : byDemand.values()) {
      for (DomainCounts counts : domains) {
        if (demand.marks().contains(counts.rule().mark())) {
          counts.add(node, 1, !demand.key().placeholder());
        }
      }
    }
  }
}
