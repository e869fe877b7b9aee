package dev.candor.kubernetes.objects;

import java.util.List;
import java.util.Map;

/** An empty one selects everything. */
public record LabelSelector(Map<String, String> matchLabels, List<Expression> matchExpressions) {}
