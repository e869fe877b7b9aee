package dev.candor.kubernetes.objects;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a pod requires and prefers of its node and its neighbours. */
public record Affinity(
    @Nullable ToNodes nodeAffinity,
    @Nullable ToPods podAffinity,
    @Nullable ToPods podAntiAffinity) {
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
  private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

  /** Node affinity. */
  public record ToNodes(
      @JsonProperty(REQUIRED) @Nullable NodeSelector required,
      @JsonProperty(PREFERRED) List<LikedNodes> preferred) {}

  /** One preference for nodes. */
  public record LikedNodes(int weight, NodeSelector.@Nullable SelectorTerm preference) {}

  /** Pod affinity or anti-affinity. */
  public record ToPods(
      @JsonProperty(REQUIRED) List<SelectorTerm> required,
      @JsonProperty(PREFERRED) List<WeighedTerm> preferred) {}

  /** One preference for or against neighbours. */
  public record WeighedTerm(int weight, @Nullable SelectorTerm podAffinityTerm) {}

  /** The API server has merged any {@code matchLabelKeys} into the selector. */
  public record SelectorTerm(
      @Nullable LabelSelector labelSelector,
      List<String> namespaces,
      @Nullable LabelSelector namespaceSelector,
      String topologyKey) {}
}
