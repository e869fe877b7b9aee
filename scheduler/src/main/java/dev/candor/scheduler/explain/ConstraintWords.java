package dev.candor.scheduler.explain;

import dev.candor.model.constraint.NeighbourRule;
import dev.candor.model.job.Constraints;
import dev.candor.model.node.TaskRuntime;
import dev.candor.model.text.Words;
import dev.candor.scheduler.backlog.Obstacle;
import dev.candor.scheduler.nodes.Ask;
import dev.candor.scheduler.nodes.Demand;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.nodes.NeighbourFilter;
import dev.candor.scheduler.nodes.Nodes;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sentences about the constraints of tasks, from the same objections that turn nodes down. */
final class ConstraintWords {
  private static final int MOST_CAUSES = 3;

  private ConstraintWords() {}

  /** For nodes that have the labels asked for, and of which none matches. */
  static String noNodeLeft(Demand demand, List<KnownNode> nodes) {
    Constraints constraints = demand.key().constraints();
    String runtime = demand.key().runtime() == TaskRuntime.POD ? "being a pod" : "its runtime";
    return "no node is left for it: "
        + ruledOut(
            nodes.stream()
                .map(
                    node ->
                        constraints
                            .objection(node.node().spec())
                            .orElse(
                                demand.hasRuntime(node)
                                    ? "its queue's limit on whole nodes"
                                    : runtime)));
  }

  static String neighbours(Nodes nodes, Obstacle.Constrained obstacle) {
    Ask ask = obstacle.ask();
    if (ask.tasks() > 1) {
      List<String> rules =
          ask.needs().stream()
              .flatMap(need -> need.demand().key().constraints().neighbours().stream())
              .map(NeighbourRule::name)
              .distinct()
              .toList();
      return "no way was found to place the gang's %s %s that satisfies %s"
          .formatted(
              ask.tasks(),
              ask.needs().getFirst().demand().key().runtime() == TaskRuntime.POD ? "pods" : "tasks",
              Words.list(rules, MOST_CAUSES));
    }
    Demand demand = ask.needs().getFirst().demand();
    NeighbourFilter neighbours = NeighbourFilter.of(nodes, ask);
    String causes =
        ruledOut(
            nodes
                .among(demand.usable())
                .flatMap(node -> Stream.ofNullable(neighbours.objection(demand, node)))
                .map(NeighbourRule::name));
    return causes
        + (obstacle.lacksRoom()
            ? "; the other nodes that it can use have no room"
            : "; no other node can take it");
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
