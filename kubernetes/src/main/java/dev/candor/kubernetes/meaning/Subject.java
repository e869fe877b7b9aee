package dev.candor.kubernetes.meaning;

import java.util.Map;

/** A pod, or a stand-in for one, as the selectors of other pods see it. */
public record Subject(
    String namespace,
    Map<String, String> namespaceLabels,
    Map<String, String> labels,
    boolean leaving) {}
