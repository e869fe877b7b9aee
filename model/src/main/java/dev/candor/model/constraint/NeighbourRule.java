package dev.candor.model.constraint;

import dev.candor.model.node.NodeSpec;
import dev.candor.model.text.Coded;
import org.jspecify.annotations.Nullable;

/**
 * A rule about where other pods are. Those that it is about carry its mark, so pods whose labels
 * differ only in what no rule looks at stay alike.
 *
 * @param name for messages, such as "its host port TCP/8080"
 * @param topology the label whose values divide the nodes into domains, or {@link #NODE} or {@link
 *     #CLUSTER}
 * @param spread set exactly for that kind
 */
public record NeighbourRule(
    Kind kind, String name, String topology, String mark, @Nullable Spread spread) {
  /** Each node is a domain. No label has this key. */
  public static final String NODE = "<node>";

  /** All nodes are one domain. */
  public static final String CLUSTER = "<cluster>";

  /** What the node's domain must be like. */
  public enum Kind implements Coded {
    /** It has no pod with the mark. */
    APART,
    /** It has one, unless there is none anywhere and this pod is one itself. */
    NEAR,
    /** It would not have too many more than the emptiest domain. */
    SPREAD
  }

  /**
   * The last two say whether nodes count only if the pod's node affinity, or tolerations, allow
   * them.
   */
  public record Spread(
      int maxSkew, int minDomains, boolean honoursAffinity, boolean honoursTaints) {}

  public static NeighbourRule apart(String name, String topology, String mark) {
    return new NeighbourRule(Kind.APART, name, topology, mark, null);
  }

  /** Null if the node lacks the label. */
  public @Nullable String domainOf(NodeSpec node) {
    return switch (topology) {
      case NODE -> node.name();
      case CLUSTER -> CLUSTER;
      default -> node.labels().get(topology);
    };
  }
}
