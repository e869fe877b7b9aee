package dev.candor.server.report;

import static java.util.Objects.requireNonNull;

import dev.candor.model.attempt.Attempt;
import dev.candor.model.event.Event;
import dev.candor.model.node.Node;
import dev.candor.model.node.NodeState;
import dev.candor.model.resource.Quantities;
import dev.candor.model.state.LiveState;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The gauges of what nodes offer and queues hold. Each leaf has one for every resource that a node
 * has offered. All are 0 on a server that does not lead, so those of several servers add up.
 */
final class Occupancy {
  private final MeterRegistry registry;
  private final Map<String, Node> nodes = new HashMap<>();
  private final Map<NodeState, AtomicLong> states = new EnumMap<>(NodeState.class);
  private final AtomicLong suspended;
  private final Map<String, AtomicLong> offered = new HashMap<>();
  private final Map<String, Map<String, AtomicLong>> heldByQueue = new HashMap<>();

  Occupancy(MeterRegistry registry) {
    this.registry = registry;
    suspended =
        gauge(
            "candor.nodes.suspended",
            "Nodes that failures have taken out of service",
            Tags.empty(),
            1);
    for (NodeState state : NodeState.values()) {
      states.put(state, gauge("candor.nodes", "Known nodes", Tags.of("state", state.code()), 1));
    }
  }

  void addLeaf(String queue) {
    offered.keySet().forEach(resource -> held(queue, resource));
    heldByQueue.computeIfAbsent(queue, _ -> new HashMap<>());
  }

  void load(LiveState state) {
    clear();
    state.nodes().forEach(node -> replace(node.spec().name(), node));
    Map<Long, String> queues = new HashMap<>();
    state.attempts().forEach(live -> queues.put(live.attempt().id().job(), ""));
    state.jobs().forEach(live -> queues.replace(live.job().id(), live.job().queue()));
    for (LiveState.LiveAttempt live : state.attempts()) {
      count(requireNonNull(queues.get(live.attempt().id().job())), live.attempt(), 1);
    }
  }

  void clear() {
    nodes.values().forEach(node -> count(node, -1));
    nodes.clear();
    heldByQueue.values().forEach(amounts -> amounts.values().forEach(amount -> amount.set(0)));
  }

  void follow(Event event) {
    if (event instanceof Event.AttemptStarted started) {
      count(started.job().queue(), started.attempt(), 1);
    } else if (event instanceof Event.AttemptEnded ended) {
      count(ended.job().queue(), ended.attempt(), -1);
    } else if (event instanceof Event.NodeChanged(Node node)) {
      replace(node.spec().name(), node);
    } else if (event instanceof Event.NodeRemoved removed) {
      replace(removed.name(), null);
    }
  }

  private void replace(String name, @Nullable Node node) {
    Node before = node == null ? nodes.remove(name) : nodes.put(name, node);
    if (node != null) {
      count(node, 1);
    }
    if (before != null) {
      count(before, -1);
    }
  }

  private void count(Node node, int sign) {
    requireNonNull(states.get(node.state())).addAndGet(sign);
    suspended.addAndGet(node.suspension() == null ? 0 : sign);
    int share = node.state() == NodeState.DOWN ? 0 : sign;
    node.spec()
        .resources()
        .forEach((resource, amount) -> offered(resource).addAndGet(share * amount));
  }

  private void count(String queue, Attempt attempt, int sign) {
    attempt
        .resources()
        .forEach((resource, amount) -> held(queue, resource).addAndGet(sign * amount));
  }

  private AtomicLong offered(String resource) {
    return offered.computeIfAbsent(
        resource,
        _ -> {
          heldByQueue.keySet().forEach(queue -> held(queue, resource));
          return gauge(
              "candor.resources.offered",
              "Amounts on the nodes that are not down",
              Tags.of("resource", resource),
              Quantities.scale(resource));
        });
  }

  private AtomicLong held(String queue, String resource) {
    return heldByQueue
        .computeIfAbsent(queue, _ -> new HashMap<>())
        .computeIfAbsent(
            resource,
            _ ->
                gauge(
                    "candor.resources.held",
                    "Amounts that attempts hold",
                    Tags.of("queue", queue, "resource", resource),
                    Quantities.scale(resource)));
  }

  private AtomicLong gauge(String metric, String help, Tags tags, long scale) {
    AtomicLong value = new AtomicLong();
    Gauge.builder(metric, value, whole -> whole.doubleValue() / scale)
        .description(help)
        .tags(tags)
        .register(registry);
    return value;
  }
}
