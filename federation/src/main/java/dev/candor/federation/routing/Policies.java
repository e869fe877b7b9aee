package dev.candor.federation.routing;

import dev.candor.federation.calls.MemberClusters;
import dev.candor.federation.store.MemberCluster;
import dev.candor.model.api.ClusterState;
import dev.candor.model.api.PolicyView;
import dev.candor.model.api.RoutingPolicy;
import dev.candor.model.document.Document;
import dev.candor.model.document.Fields;
import dev.candor.model.document.InvalidInput;
import dev.candor.model.document.Value;
import dev.candor.model.text.Names;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The policies that admins have set, and the one that holds without any. */
public record Policies(List<PolicyView> set) {
  private static final PolicyView USUAL =
      new PolicyView(null, RoutingPolicy.SOONEST_START, List.of());
  private static final int HEAVIEST = 1_000_000;

  /** All that are in force, the one for all other queues first. */
  public List<PolicyView> inForce() {
    return set.stream().anyMatch(policy -> policy.queue() == null)
        ? set
        : Stream.concat(Stream.of(USUAL), set.stream()).toList();
  }

  /** The queue's own, or else that of the nearest queue above it. */
  PolicyView of(String queue) {
    return inForce().stream()
        .filter(policy -> policy.queue() == null || Names.isWithin(queue, policy.queue()))
        .max(Comparator.comparingInt(policy -> Objects.toString(policy.queue(), "").length()))
        .orElseThrow();
  }

  /**
   * Reads one from YAML or JSON. Its clusters are a list of names, or names with weights.
   *
   * @throws InvalidInput with the line and the cause
   */
  public static PolicyView parse(@Nullable String queue, String text, MemberClusters members) {
    Fields fields = new Fields(Document.parse(text), List.of("policy", "clusters"));
    RoutingPolicy policy = fields.require("policy").choice(RoutingPolicy.class);
    boolean weighs = policy == RoutingPolicy.WEIGHTED || policy == RoutingPolicy.HASH;
    boolean hasWeights = fields.get("clusters").filter(Value.Mapping.class::isInstance).isPresent();
    Map<String, PolicyView.Share> shares = new LinkedHashMap<>();
    for (Value entry : hasWeights ? fields.members("clusters") : fields.items("clusters")) {
      String name = hasWeights ? entry.key() : entry.text();
      int weight = hasWeights ? entry.integer(1, HEAVIEST) : 1;
      MemberCluster member =
          members
              .find(name)
              .orElseThrow(() -> new InvalidInput(entry.line(), members.unknown(name)));
      if (member.state() == ClusterState.LEFT) {
        throw new InvalidInput(entry.line(), member + " has left the federation");
      }
      if (weight != 1 && !weighs) {
        throw entry.invalid("only weighted and hash take weights");
      }
      if (shares.put(name, new PolicyView.Share(name, weight)) != null) {
        throw new InvalidInput(entry.line(), member + " is given twice");
      }
    }
    if (policy == RoutingPolicy.PRIORITY && shares.isEmpty()) {
      throw fields
          .place("policy")
          .invalid("the policy priority needs a list of clusters, in order");
    }
    return new PolicyView(queue, policy, List.copyOf(shares.values()));
  }
}
