package dev.candor.kubernetes.objects;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Only what is required. Preferences are not read. */
public record Affinity(
    @Nullable ToNodes nodeAffinity,
    @Nullable ToPods podAffinity,
    @Nullable ToPods podAntiAffinity) {
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

  /** Node affinity. */
  public record ToNodes(@JsonProperty(REQUIRED) @Nullable NodeSelector required) {}

  /** Pod affinity or anti-affinity. */
  public record ToPods(@JsonProperty(REQUIRED) List<SelectorTerm> required) {}

  /** The API server has merged any {@code matchLabelKeys} into the selector. */
  public record SelectorTerm(
      @Nullable LabelSelector labelSelector,
      List<String> namespaces,
      @Nullable LabelSelector namespaceSelector,
      String topologyKey) {}
}
