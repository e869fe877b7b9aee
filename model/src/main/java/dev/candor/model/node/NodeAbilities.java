package dev.candor.model.node;

import dev.candor.model.text.Names;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a node's agent can do beyond starting processes.
 *
 * @param containerRuntime such as {@code docker}; only a node that has one runs an {@code image}
 * @param notEnforced what its tasks are not held to, such as {@code memory}
 */
public record NodeAbilities(@Nullable String containerRuntime, List<String> notEnforced) {
  /** Of a simulated node. */
  public static final NodeAbilities ALL = new NodeAbilities("simulated", List.of());

  /** Of a node of Kubernetes, which runs pods and nothing else. */
  public static final NodeAbilities KUBERNETES = new NodeAbilities("kubernetes", List.of());

  public NodeAbilities {
    Stream.concat(Stream.ofNullable(containerRuntime), notEnforced.stream()).forEach(Names::title);
  }

  public boolean runs(TaskRuntime runtime) {
    return switch (runtime) {
      case PROCESS -> !runsPods();
      case CONTAINER -> !runsPods() && containerRuntime != null;
      case POD -> runsPods();
    };
  }

  public boolean runsPods() {
    return equals(KUBERNETES);
  }
}
