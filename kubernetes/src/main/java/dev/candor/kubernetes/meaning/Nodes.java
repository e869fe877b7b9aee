package dev.candor.kubernetes.meaning;

import dev.candor.kubernetes.objects.Condition;
import dev.candor.kubernetes.objects.KubeNode;
import dev.candor.kubernetes.objects.StorageNode;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.node.Taint;
import dev.candor.model.resource.Resources;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a node of Kubernetes offers, and whether it is in service. */
public final class Nodes {
  private static final String STATE_TAINT = "node.kubernetes.io/";

  /** These tell of the node's state, and must not make it look like a node that can never do. */
  private static final Set<String> STATE_TAINTS =
      Set.of(STATE_TAINT + "unschedulable", STATE_TAINT + "not-ready", STATE_TAINT + "unreachable");

  private Nodes() {}

  /**
   * With the limits of its storage drivers, if it has any.
   *
   * @throws IllegalArgumentException if no node of Candor's can be so
   */
  public static NodeSpec spec(KubeNode node, Optional<StorageNode> storage) {
    return new NodeSpec(
        node.metadata().name(),
        Requests.of(node.status().allocatable())
            .plus(storage.map(Nodes::attachable).orElse(Resources.NONE)),
        new TreeMap<>(node.metadata().labels()),
        node.status().addresses().stream()
            .filter(address -> address.type().equals("InternalIP"))
            .map(KubeNode.Address::address)
            .findFirst()
            .orElse(""),
        NodeAbilities.KUBERNETES,
        hardTaints(node).filter(taint -> !STATE_TAINTS.contains(taint.key())).toList());
  }

  static Resources attachable(StorageNode node) {
    Map<String, Long> counts = new TreeMap<>();
    for (StorageNode.Driver driver : node.spec().drivers()) {
      Optional.ofNullable(driver.allocatable())
          .map(StorageNode.Limit::count)
          .ifPresent(count -> counts.put(Storage.resource(driver.name()), count));
    }
    return Resources.of(counts);
  }

  private static Stream<Taint> hardTaints(KubeNode node) {
    return node.spec().taints().stream()
        .filter(taint -> !taint.effect().equals("PreferNoSchedule"));
  }

  /** Kubernetes says so only once it has waited for the kubelet itself. */
  public static boolean isLost(KubeNode node) {
    return readiness(node).equals("Unknown");
  }

  /** Why it takes no new pods, or null if it does. */
  public static @Nullable String fault(KubeNode node) {
    if (node.spec().unschedulable()) {
      return "cordoned";
    }
    if (!readiness(node).equals("True")) {
      return "not ready";
    }
    return hardTaints(node)
        .filter(taint -> STATE_TAINTS.contains(taint.key()))
        .findFirst()
        .map(taint -> "tainted " + taint)
        .orElse(null);
  }

  private static String readiness(KubeNode node) {
    return Condition.find(node.status().conditions(), "Ready").map(Condition::status).orElse("");
  }
}
