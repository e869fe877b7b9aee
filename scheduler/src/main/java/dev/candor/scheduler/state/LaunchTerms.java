package dev.candor.scheduler.state;

import dev.candor.model.constraint.NodeRule;
import dev.candor.model.constraint.Toleration;
import dev.candor.model.job.Constraints;
import dev.candor.model.resource.Resources;
import java.util.List;
import java.util.Map;

/**
 * Where the pods of submitted tasks may go.
 *
 * @param tolerations by the resource whose asking earns each, since nodes with GPUs and the like
 *     are usually tainted in the resource's name
 * @param forGpus for those that ask for one
 */
public record LaunchTerms(
    Constraints common, Map<String, Toleration> tolerations, List<NodeRule> forGpus) {
  public Constraints of(Resources request) {
    return common
        .tolerating(
            request.withoutZeros().names().stream()
                .filter(tolerations::containsKey)
                .map(tolerations::get)
                .toList())
        .and(request.get(Resources.GPU) > 0 ? forGpus : List.of(), List.of());
  }
}
