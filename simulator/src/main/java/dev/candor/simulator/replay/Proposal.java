package dev.candor.simulator.replay;

import dev.candor.model.config.Config;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.text.Words;
import dev.candor.model.window.WindowRequest;
import dev.candor.simulator.scenario.Change;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.ScenarioFile;
import dev.candor.simulator.scenario.SimulatedNodes;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change to try. It holds for the whole period.
 *
 * @param config null keeps the present one
 * @param removed the names of nodes
 * @param rightSize whether each job asks only for what would have done
 */
public record Proposal(
    @Nullable Config config, List<NewNodes> added, List<String> removed, boolean rightSize) {
  public boolean isEmpty() {
    return config == null && added.isEmpty() && removed.isEmpty() && !rightSize;
  }

  /**
   * The scenario with this configuration and these nodes.
   *
   * @throws InvalidInput if it names a node that the scenario lacks
   */
  Scenario applyTo(Scenario present) {
    Map<String, NodeSpec> known = new TreeMap<>();
    present.nodes().forEach(node -> known.put(node.name(), node));
    for (Change change : present.changes()) {
      if (change.action() instanceof Change.NodeUp(NodeSpec node)) {
        known.put(node.name(), node);
      }
    }
    removed.forEach(name -> named(name, known));
    // A node that is there at the start leaves at once, so that its tasks start again elsewhere.
    Stream<Change> leaving =
        present.nodes().stream()
            .filter(node -> removed.contains(node.name()))
            .map(node -> new Change(0, present.from(), new Change.RemoveNode(node.name())));
    return present
        .withConfig(Objects.requireNonNullElse(config, present.config()))
        .withCluster(
            Stream.concat(present.nodes().stream(), newNodes(known).stream()).toList(),
            Stream.concat(leaving, present.changes().stream().flatMap(this::withoutRemoved))
                .toList());
  }

  private List<NodeSpec> newNodes(Map<String, NodeSpec> known) {
    if (added.stream().mapToLong(NewNodes::count).sum() > ScenarioFile.MAX_NODES) {
      throw new InvalidInput(
          0, "that adds more than the limit of " + ScenarioFile.MAX_NODES + " nodes");
    }
    Iterator<String> names =
        Stream.iterate(1, number -> number + 1)
            .map(number -> "added-" + number)
            .filter(name -> !known.containsKey(name))
            .iterator();
    List<NodeSpec> nodes = new ArrayList<>();
    for (NewNodes some : added) {
      NodeSpec model =
          switch (some) {
            case NewNodes.Like like -> named(like.node(), known);
            case NewNodes.Offering offer ->
                SimulatedNodes.of("added", offer.resources(), offer.labels(), true);
          };
      for (int i = 0; i < some.count(); i++) {
        nodes.add(
            new NodeSpec(
                names.next(),
                model.resources(),
                model.labels(),
                model.address(),
                model.abilities()));
      }
    }
    return nodes;
  }

  private Stream<Change> withoutRemoved(Change change) {
    if (change.action() instanceof Change.AddWindow(String name, WindowRequest request)) {
      return request.onlyOn(node -> !removed.contains(node)).stream()
          .map(rest -> new Change(change.line(), change.at(), new Change.AddWindow(name, rest)));
    }
    return concernsRemoved(change) ? Stream.empty() : Stream.of(change);
  }

  private boolean concernsRemoved(Change change) {
    return switch (change.action()) {
      case Change.NodeUp(NodeSpec node) -> removed.contains(node.name());
      case Change.NodeDown(String node) -> removed.contains(node);
      case Change.RemoveNode(String node) -> removed.contains(node);
      case Change.Drain drain -> removed.contains(drain.node());
      case Change.Cancel _,
          Change.Hold _,
          Change.CancelTasks _,
          Change.Requeue _,
          Change.Update _,
          Change.Release _,
          Change.AddWindow _,
          Change.RemoveWindow _,
          Change.Configure _ ->
          false;
    };
  }

  private static NodeSpec named(String name, Map<String, NodeSpec> known) {
    NodeSpec node = known.get(name);
    if (node == null) {
      throw new InvalidInput(
          0,
          "no node in that period is named "
              + Words.quote(name)
              + (known.isEmpty() ? "" : "; " + Words.suggest(name, known.keySet())));
    }
    return node;
  }
}
