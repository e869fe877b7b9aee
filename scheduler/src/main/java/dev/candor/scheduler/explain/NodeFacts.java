package dev.candor.scheduler.explain;

import dev.candor.model.api.NodeView;
import dev.candor.model.node.Node;
import dev.candor.model.resource.Resources;
import dev.candor.scheduler.jobs.ActiveJob;
import dev.candor.scheduler.nodes.ActiveWindow;
import dev.candor.scheduler.nodes.KnownNode;
import dev.candor.scheduler.pass.Pass;
import dev.candor.scheduler.reservation.Reservations;
import dev.candor.scheduler.room.Tally;
import dev.candor.scheduler.state.Cluster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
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
    NodeView.@Nullable Reserved reserved,
    @Nullable String window) {

  /** By name. */
  public static List<NodeFacts> all(Cluster cluster) {
    Reservations reservations = Pass.preview(cluster);
    Map<String, String> windows = openWindows(cluster);
    return cluster.nodes().byName().stream()
        .map(node -> of(cluster, node, reservations, windows))
        .toList();
  }

  public static NodeFacts of(Cluster cluster, KnownNode node) {
    return of(cluster, node, Pass.preview(cluster), openWindows(cluster));
  }

  /** Their ids, by node. */
  private static Map<String, String> openWindows(Cluster cluster) {
    Map<String, String> ids = new HashMap<>();
    cluster.windows().all().stream()
        .map(ActiveWindow::window)
        .filter(window -> window.from() <= cluster.now() && cluster.now() < window.end())
        .forEach(window -> window.nodes().forEach(node -> ids.putIfAbsent(node, window.id())));
    return ids;
  }

  private static NodeFacts of(
      Cluster cluster, KnownNode node, Reservations reservations, Map<String, String> windows) {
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
                .map(
                    kept ->
                        reserved(kept.holder(), kept.interval().from(), reservations.kept(node)))
                .orElse(null)
            : reserved(
                cluster.claims().on(node).iterator().next().holder(),
                cluster.now(),
                reservations.kept(node));
    return new NodeFacts(
        node.node(), node.pool().name(), held, others, reserved, windows.get(node.name()));
  }

  private static NodeView.Reserved reserved(ActiveJob job, long at, Resources kept) {
    return new NodeView.Reserved(Long.toString(job.id()), Instant.ofEpochMilli(at), kept);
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
        node.summary(),
        node.spec().address(),
        node.spec().labels(),
        pool,
        node.spec().resources(),
        Resources.of(used).withoutZeros(),
        held.size(),
        reserved,
        window,
        deadline == null ? null : Instant.ofEpochMilli(deadline),
        node.ailment(),
        node.drainReason(),
        node.spec().abilities().containerRuntime(),
        node.spec().abilities().notEnforced(),
        null);
  }
}
