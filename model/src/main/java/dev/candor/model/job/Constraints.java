package dev.candor.model.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.constraint.NeighbourRule;
import dev.candor.model.constraint.NodeRule;
import dev.candor.model.constraint.Preference;
import dev.candor.model.constraint.Toleration;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.node.Taint;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that limits where a task may go, beyond its request, its node selector and its runtime.
 *
 * @param marks what the task is to the {@link NeighbourRule}s of all tasks, in order
 */
public record Constraints(
    @Nullable Block block,
    List<NodeRule> nodes,
    List<Toleration> tolerations,
    List<NeighbourRule> neighbours,
    List<String> marks,
    boolean neverPreempts,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Preference> preferences) {
  public static final Constraints NONE =
      new Constraints(null, List.of(), List.of(), List.of(), List.of(), false);

  /** The resource of which each pod takes one. */
  public static final String PODS = "pods";

  /** Begins the name of a resource that counts one storage driver's volumes. */
  public static final String VOLUMES = "volumes/";

  /** Begins the name of a resource that counts the devices of one class. */
  public static final String DEVICES = "devices/";

  public Constraints {
    preferences = Objects.requireNonNullElse(preferences, List.of());
  }

  /** With no preferences. */
  public Constraints(
      @Nullable Block block,
      List<NodeRule> nodes,
      List<Toleration> tolerations,
      List<NeighbourRule> neighbours,
      List<String> marks,
      boolean neverPreempts) {
    this(block, nodes, tolerations, neighbours, marks, neverPreempts, List.of());
  }

  /** Whether a pod gets the resource through a claim, and not by asking for an amount. */
  public static boolean isClaimed(String resource) {
    return resource.startsWith(VOLUMES) || resource.startsWith(DEVICES);
  }

  public static Constraints blocked(WaitReason reason, String message) {
    return new Constraints(
        new Block(reason, message), List.of(), List.of(), List.of(), List.of(), false);
  }

  /** With these rules too. A task carries the mark of each rule on neighbours that it adds. */
  public Constraints and(List<NodeRule> onNodes, List<NeighbourRule> onNeighbours) {
    return onNodes.isEmpty() && onNeighbours.isEmpty()
        ? this
        : new Constraints(
            block,
            Stream.concat(nodes.stream(), onNodes.stream()).toList(),
            tolerations,
            Stream.concat(neighbours.stream(), onNeighbours.stream()).toList(),
            Stream.concat(marks.stream(), onNeighbours.stream().map(NeighbourRule::mark))
                .sorted()
                .toList(),
            neverPreempts,
            preferences);
  }

  public Constraints tolerating(List<Toleration> more) {
    return new Constraints(
        block,
        nodes,
        Stream.concat(tolerations.stream(), more.stream()).toList(),
        neighbours,
        marks,
        neverPreempts,
        preferences);
  }

  /** The first rule or taint that rules the node out, whatever runs there. */
  public Optional<String> objection(NodeSpec node) {
    for (NodeRule rule : nodes) {
      if (!rule.admits(node)) {
        return Optional.of(rule.toString());
      }
    }
    return untolerated(node).map(taint -> "the taint " + taint);
  }

  public Optional<Taint> untolerated(NodeSpec node) {
    for (Taint taint : node.taints()) {
      if (!taint.isSoft() && !tolerates(taint)) {
        return Optional.of(taint);
      }
    }
    return Optional.empty();
  }

  /** Whether a taint asks it to take another node if it can. */
  public boolean isUnwelcomeOn(NodeSpec node) {
    for (Taint taint : node.taints()) {
      if (taint.isSoft() && !tolerates(taint)) {
        return true;
      }
    }
    return false;
  }

  private boolean tolerates(Taint taint) {
    return tolerations.stream().anyMatch(toleration -> toleration.covers(taint));
  }
}
