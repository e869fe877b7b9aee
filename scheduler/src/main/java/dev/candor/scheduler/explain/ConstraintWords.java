package dev.candor.scheduler.explain;

import dev.candor.model.pod.Constraints;
import dev.candor.model.pod.NeighbourRule;
import dev.candor.model.text.Words;
import dev.candor.scheduler.jobs.Obstacle;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Company;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.Nodes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sentences about the constraints of pods, from the same objections that turn nodes down. */
final class ConstraintWords {
  private static final int MOST_CAUSES = 3;

  private ConstraintWords() {}

  /** For nodes that have the labels asked for, and of which none matches. */
  static String noNodeLeft(Constraints constraints, List<KnownNode> nodes) {
    return "no node is left for it: "
        + ruledOut(
            nodes.stream()
                .map(
                    node ->
                        constraints
                            .objection(node.node().spec())
                            .orElse(
                                node.node().spec().abilities().runsPods()
                                    ? "its queue's limit on whole nodes"
                                    : "being a pod")));
  }

  static String neighbours(Nodes nodes, Obstacle.Constrained obstacle) {
    Ask ask = obstacle.ask();
    if (ask.tasks() > 1) {
      List<String> rules =
          ask.needs().stream()
              .flatMap(need -> Stream.ofNullable(need.demand().key().constraints()))
              .flatMap(constraints -> constraints.neighbours().stream())
              .map(NeighbourRule::name)
              .distinct()
              .toList();
      return "no way was found to seat the gang's %s pods under %s"
          .formatted(ask.tasks(), Words.list(rules, MOST_CAUSES));
    }
    Demand demand = ask.needs().getFirst().demand();
    Company company = Company.of(nodes, ask);
    String causes =
        ruledOut(
            nodes
                .among(demand.usable())
                .flatMap(node -> Stream.ofNullable(company.objection(demand, node)))
                .map(NeighbourRule::name));
    return causes
        + (obstacle.lacksRoom()
            ? "; the others that it can use have no room"
            : "; no other can take it");
  }

  private static String ruledOut(Stream<String> objections) {
    List<String> counted =
        objections
            .collect(
                Collectors.groupingBy(objection -> objection, TreeMap::new, Collectors.counting()))
            .entrySet()
            .stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .map(cause -> cause.getKey() + " rules out " + Words.count(cause.getValue(), "node"))
            .toList();
    return Words.list(counted, MOST_CAUSES);
  }
}
