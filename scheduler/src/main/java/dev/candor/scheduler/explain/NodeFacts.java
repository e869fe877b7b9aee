package dev.candor.scheduler.explain;

import dev.candor.model.api.NodeView;
import dev.candor.model.node.Node;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.pass.Pass;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a node's view is made from. It holds only immutable values that are at hand, so the deciding
 * thread collects it, and any other does the adding up.
 *
 * @param held by each of its attempts
 * @param others what pods that are in no queue hold
 */
public record NodeFacts(
    Node node,
    @Nullable String pool,
    List<Resources> held,
    Resources others,
    NodeView.@Nullable Reserved reserved) {

  /** By name. */
  public static List<NodeFacts> all(Cluster cluster) {
    Reservations reservations = Pass.preview(cluster);
    return cluster.nodes().byName().stream().map(node -> of(cluster, node, reservations)).toList();
  }

  public static NodeFacts of(Cluster cluster, KnownNode node) {
    return of(cluster, node, Pass.preview(cluster));
  }

  private static NodeFacts of(Cluster cluster, KnownNode node, Reservations reservations) {
    List<Resources> held = new ArrayList<>();
    cluster.attempts().on(node).forEach(attempt -> held.add(attempt.seat().charge().resources()));
    Resources others = Resources.NONE;
    if (!cluster.inventory().on(node).isEmpty()) {
      Tally pods = new Tally();
      cluster.inventory().on(node).forEach(pod -> pods.add(cluster.slots().asked(pod.load()), 1));
      others = cluster.slots().resources(pods);
    }
    NodeView.Reserved reserved =
        cluster.claims().on(node).isEmpty()
            ? reservations
                .on(node)
                .map(kept -> reserved(kept.holder(), kept.interval().from()))
                .orElse(null)
            : reserved(cluster.claims().on(node).iterator().next().holder(), cluster.now());
    return new NodeFacts(node.node(), node.pool().name(), held, others, reserved);
  }

  private static NodeView.Reserved reserved(ActiveJob job, long at) {
    return new NodeView.Reserved(Long.toString(job.id()), Instant.ofEpochMilli(at));
  }

  public String name() {
    return node.spec().name();
  }

  public NodeView view() {
    Map<String, Long> used = new TreeMap<>();
    Stream.concat(held.stream(), Stream.of(others))
        .forEach(part -> part.forEach((name, amount) -> used.merge(name, amount, Long::sum)));
    Long deadline = node.drainDeadline();
    return new NodeView(
        name(),
        node.state(),
        Instant.ofEpochMilli(node.changedAt()),
        node.message(),
        node.spec().address(),
        node.spec().labels(),
        pool,
        node.spec().resources(),
        Resources.of(used).withoutZeros(),
        held.size(),
        reserved,
        deadline == null ? null : Instant.ofEpochMilli(deadline),
        node.ailment(),
        node.drainReason(),
        node.spec().abilities().containerRuntime(),
        node.spec().abilities().notEnforced(),
        null);
  }
}
