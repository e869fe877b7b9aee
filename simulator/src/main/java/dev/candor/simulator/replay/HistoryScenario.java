package dev.candor.simulator.replay;

import dev.candor.model.api.ConfigView;
import dev.candor.model.budget.Spending;
import dev.candor.model.config.Config;
import dev.candor.model.history.History;
import dev.candor.model.history.NodeChange;
import dev.candor.model.history.PastJob;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.node.NodeState;
import dev.candor.model.state.PastUse;
import dev.candor.model.window.WindowRequest;
import dev.candor.model.window.WindowView;
import dev.candor.simulator.scenario.Background;
import dev.candor.simulator.scenario.Change;
import dev.candor.simulator.scenario.Scenario;
import dev.candor.simulator.scenario.SimulatedNodes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Turns a history into the scenario of what really happened. */
final class HistoryScenario {
  private final Period period;
  private final List<NodeSpec> firstNodes = new ArrayList<>();
  private final Map<String, NodeSpec> known = new HashMap<>();
  private final List<Change> changes = new ArrayList<>();

  private HistoryScenario(Period period) {
    this.period = period;
  }

  static Scenario of(History history) {
    return new HistoryScenario(Period.of(history)).scenario(history);
  }

  private Scenario scenario(History history) {
    // A configuration that was replaced before any job came had no effect.
    Instant firstJob = history.jobs().getFirst().submittedAt();
    Config first = Config.parse(Config.DEFAULT_TEXT);
    for (ConfigView config : history.configs()) {
      if (period.timeOfChange(config.appliedAt()) <= period.timeOfChange(firstJob)) {
        first = Config.parse(config.text());
      } else {
        add(config);
      }
    }
    // A window can name only the nodes that are known when it is added.
    Deque<NodeChange> nodes = new ArrayDeque<>(history.nodes());
    for (WindowView window : history.windows()) {
      while (!nodes.isEmpty()
          && period.timeOfChange(nodes.getFirst().at()) <= period.timeOfChange(window.addedAt())) {
        add(nodes.removeFirst());
      }
      add(window);
    }
    nodes.forEach(this::add);
    RecordedJobs jobs = new RecordedJobs(history.jobs(), period);
    changes.addAll(jobs.changes());
    return new Scenario(
        first,
        firstNodes,
        jobs.jobs(),
        changes.stream()
            .filter(change -> change.at() <= period.end())
            .sorted(Comparator.comparingLong(Change::at))
            .toList(),
        period.end(),
        0,
        period.from(),
        background(history),
        true);
  }

  private Background background(History history) {
    long origin = period.origin().toEpochMilli();
    return new Background(
        origin,
        history.pastUse().stream()
            .map(
                use ->
                    new PastUse(
                        use.queue(),
                        Objects.requireNonNullElse(use.user(), ""),
                        use.share(),
                        period.time(use.at())))
            .toList(),
        history.spent().stream()
            .filter(row -> row.period() == row.per().start(history.since().toEpochMilli()))
            .map(
                row ->
                    Spending.opening(row.queue(), row.user(), row.per(), period.from(), origin)
                        .with(period.from(), row.spent()))
            .toList(),
        history.groups(),
        history.jobs().stream().collect(Collectors.toMap(PastJob::id, PastJob::name)));
  }

  private void add(ConfigView config) {
    add(config.appliedAt(), new Change.Configure(Config.parse(config.text())));
  }

  private void add(WindowView window) {
    long from = period.timeOfChange(window.from());
    Duration length = Duration.ofMillis(period.time(window.until()) - from);
    new WindowRequest(
            window.nodes(), Instant.ofEpochMilli(from), length, window.users(), window.reason())
        .onlyOn(known::containsKey)
        .ifPresent(
            request -> {
              add(window.addedAt(), new Change.AddWindow(window.id(), request));
              if (window.removedAt() != null) {
                add(window.removedAt(), new Change.RemoveWindow(window.id()));
              }
            });
  }

  private void add(NodeChange change) {
    String name = change.name();
    NodeState state = change.state();
    if (state == null) {
      if (known.remove(name) != null) {
        add(change.at(), new Change.RemoveNode(name));
      }
      return;
    }
    NodeSpec node =
        SimulatedNodes.of(name, change.resources(), change.labels(), change.containers());
    boolean isNew = known.put(name, node) == null;
    if (isNew && period.precedes(change.at())) {
      firstNodes.add(node);
    } else if (isNew || state != NodeState.DOWN) {
      add(change.at(), new Change.NodeUp(node));
    }
    if (state == NodeState.DOWN) {
      add(change.at(), new Change.NodeDown(name));
    } else if (state == NodeState.DRAINING) {
      Instant deadline = change.drainDeadline();
      add(
          change.at(),
          new Change.Drain(
              name,
              deadline == null
                  ? null
                  : Duration.ofMillis(
                      Math.max(0, period.time(deadline) - period.timeOfChange(change.at())))));
    }
  }

  private void add(Instant at, Change.Action action) {
    changes.add(new Change(0, period.timeOfChange(at), action));
  }
}
