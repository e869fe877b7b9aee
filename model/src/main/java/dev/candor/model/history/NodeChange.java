package dev.candor.model.history;

import dev.candor.model.node.Node;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.node.NodeState;
import dev.candor.model.resource.Resources;
import java.time.Instant;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a node was from a moment on.
 *
 * @param state null if it was removed
 * @param containers whether it could run an image
 */
public record NodeChange(
    Instant at,
    String name,
    @Nullable NodeState state,
    Resources resources,
    SortedMap<String, String> labels,
    boolean containers,
    @Nullable Instant drainDeadline) {
  public static NodeChange of(Node node) {
    NodeSpec spec = node.spec();
    Long deadline = node.drainDeadline();
    return new NodeChange(
        Instant.ofEpochMilli(node.changedAt()),
        spec.name(),
        node.state(),
        spec.resources(),
        spec.labels(),
        spec.abilities().containerRuntime() != null,
        deadline == null ? null : Instant.ofEpochMilli(deadline));
  }

  public static NodeChange removal(String name, long at) {
    return new NodeChange(
        Instant.ofEpochMilli(at), name, null, Resources.NONE, new TreeMap<>(), false, null);
  }
}
