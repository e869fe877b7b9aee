package dev.candor.kubernetes.objects;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a pod and one of YuniKorn's task groups both say of where they may go. */
public interface Placing {
  /** One toleration. */
  record Tolerated(String key, String operator, String value, String effect) {}

  /** One topology spread constraint. */
  record Spread(
      int maxSkew,
      String topologyKey,
      String whenUnsatisfiable,
      @Nullable LabelSelector labelSelector,
      int minDomains,
      String nodeAffinityPolicy,
      String nodeTaintsPolicy,
      List<String> matchLabelKeys) {}

  Map<String, String> nodeSelector();

  List<Tolerated> tolerations();

  @Nullable Affinity affinity();

  List<Spread> topologySpreadConstraints();
}
