package dev.candor.kubernetes.meaning;

import dev.candor.kubernetes.objects.Condition;
import dev.candor.kubernetes.objects.KubeNode;
import dev.candor.kubernetes.objects.StorageNode;
import dev.candor.model.constraint.Toleration;
import dev.candor.model.node.Node;
import dev.candor.model.node.NodeAbilities;
import dev.candor.model.node.NodeSpec;
import dev.candor.model.node.Taint;
import dev.candor.model.resource.Resources;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a node of Kubernetes offers, and whether it is in service. */
public final class Nodes {
  private static final String STATE_TAINT = "node.kubernetes.io/";

  /** These tell of the node's state, and must not make it look like a node that can never do. */
  private static final Set<String> STATE_TAINTS =
      Stream.of(
              "unschedulable",
              "not-ready",
              "unreachable",
              "disk-pressure",
              "memory-pressure",
              "pid-pressure",
              "network-unavailable",
              "out-of-service")
          .map(state -> STATE_TAINT + state)
          .collect(Collectors.toSet());

  /** A kubelet sets these before the taints for them appear. */
  private static final List<String> TROUBLES =
      List.of("DiskPressure", "MemoryPressure", "PIDPressure", "NetworkUnavailable");

  private Nodes() {}

  /**
   * With the limits of its storage drivers and its devices. What its daemons take is not on offer,
   * since it is never free.
   *
   * @throws IllegalArgumentException if no node of Candor's can be so
   */
  public static NodeSpec spec(
      KubeNode node, Optional<StorageNode> storage, Devices devices, Resources daemons) {
    Resources allocatable = Requests.of(node.status().allocatable());
    Resources claimable = devices.on(node.metadata().name());
    SortedMap<String, String> labels = new TreeMap<>(node.metadata().labels());
    if (claimable.get(Resources.GPU) > 0 && allocatable.get(Resources.GPU) == 0) {
      labels.put(Devices.CLAIMED_GPUS, "true");
    }
    return new NodeSpec(
        node.metadata().name(),
        Requests.beyond(claimable.overriddenBy(allocatable), daemons)
            .plus(storage.map(Nodes::attachable).orElse(Resources.NONE)),
        labels,
        node.status().addresses().stream()
            .filter(address -> address.type().equals("InternalIP"))
            .map(KubeNode.Address::address)
            .findFirst()
            .orElse(""),
        NodeAbilities.KUBERNETES,
        node.spec().taints().stream()
            .filter(taint -> !STATE_TAINTS.contains(taint.key()))
            .toList());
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

  /** For its taints that are named after a resource that it has, by Candor's name for that. */
  public static Map<String, Toleration> resourceTolerations(KubeNode node) {
    Map<String, Toleration> tolerations = new TreeMap<>();
    for (Taint taint : node.spec().taints()) {
      if (taint.key().contains("/")
          && (taint.key().equals(Requests.GPU)
              || node.status().allocatable().containsKey(taint.key()))) {
        tolerations.put(
            Requests.name(taint.key()), new Toleration(taint.key(), null, "NoSchedule"));
      }
    }
    return tolerations;
  }

  /** By this taint, an operator vouches that the machine is off. */
  public static boolean isShutDown(KubeNode node) {
    return node.spec().taints().stream()
        .anyMatch(taint -> taint.key().equals(STATE_TAINT + "out-of-service"));
  }

  /** Kubernetes says so only once it has waited for the kubelet itself. */
  public static boolean isLost(KubeNode node) {
    return readiness(node).equals("Unknown");
  }

  /** Why it takes no new pods, or null if it does. */
  public static @Nullable String fault(KubeNode node) {
    if (node.spec().unschedulable()) {
      return Node.CORDONED;
    }
    if (!readiness(node).equals("True")) {
      return "not ready";
    }
    return node.status().conditions().stream()
        .filter(
            condition -> TROUBLES.contains(condition.type()) && condition.status().equals("True"))
        .map(condition -> "its kubelet reports " + condition.type())
        .findFirst()
        .or(
            () ->
                node.spec().taints().stream()
                    .filter(taint -> !taint.isSoft() && STATE_TAINTS.contains(taint.key()))
                    .findFirst()
                    .map(
                        taint ->
                            taint.key().endsWith("/unschedulable")
                                ? Node.CORDONED
                                : "tainted " + taint))
        .orElse(null);
  }

  private static String readiness(KubeNode node) {
    return Condition.find(node.status().conditions(), "Ready").map(Condition::status).orElse("");
  }
}
