package dev.candor.kubernetes.objects;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One entry of YuniKorn's {@code task-groups} annotation. */
public record TaskGroup(
    String name,
    int minMember,
    Map<String, String> minResource,
    Map<String, String> labels,
    Map<String, String> nodeSelector,
    List<Tolerated> tolerations,
    @Nullable Affinity affinity,
    List<Spread> topologySpreadConstraints)
    implements Placing {}
