package dev.candor.scheduler.nodes;

import static java.util.Objects.requireNonNull;

import dev.candor.model.pod.Constraints;
import dev.candor.model.pod.NeighbourRule;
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
public final class Company {
  private final Map<Demand, List<Census>> byDemand = new LinkedHashMap<>();

  public Company(Nodes nodes, Stream<Demand> demands) {
    demands
        .filter(Demand::mindsNeighbours)
        .distinct()
        .forEach(
            demand -> {
              Constraints constraints = requireNonNull(demand.key().constraints());
              byDemand.put(
                  demand,
                  constraints.neighbours().stream()
                      .map(rule -> new Census(nodes, demand, constraints, rule))
                      .toList());
            });
  }

  public static Company of(Nodes nodes, Ask ask) {
    return new Company(nodes, ask.needs().stream().map(Need::demand));
  }

  /** The first rule that keeps a task of the demand from the node. */
  public @Nullable NeighbourRule objection(Demand demand, KnownNode node) {
    for (Census census : byDemand.getOrDefault(demand, List.of())) {
      if (!census.allows(node)) {
        return census.rule;
      }
    }
    return null;
  }

  public boolean allows(Demand demand, KnownNode node) {
    return objection(demand, node) == null;
  }

  /** Counts a member in, for those that are judged after it. */
  public void seat(Demand demand, KnownNode node) {
    for (List<Census> censuses : byDemand.values()) {
      for (Census census : censuses) {
        if (demand.marks().contains(census.rule.mark())) {
          census.add(node, 1, !demand.key().standIn());
        }
      }
    }
  }
}
