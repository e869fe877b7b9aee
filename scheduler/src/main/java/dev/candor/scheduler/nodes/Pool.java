package dev.candor.scheduler.nodes;

import dev.candor.model.config.PoolConfig;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A set of nodes. The root has no name and holds every node. */
public final class Pool {
  private final @Nullable String name;
  private final @Nullable Pool parent;
  private final Map<String, String> match;
  private final List<Pool> children;

  private Pool(
      @Nullable String name,
      @Nullable Pool parent,
      Map<String, String> match,
      List<PoolConfig> children) {
    this.name = name;
    this.parent = parent;
    this.match = match;
    this.children =
        children.stream()
            .map(child -> new Pool(child.name(), this, child.match(), child.pools()))
            .toList();
  }

  static Pool root(List<PoolConfig> pools) {
    return new Pool(null, null, Map.of(), pools);
  }

  public @Nullable String name() {
    return name;
  }

  /** Whether this pool is nested, at any depth, in the other. */
  public boolean isInside(Pool other) {
    return parent != null && (parent.equals(other) || parent.isInside(other));
  }

  /** The innermost pool, from this one down, of a node with these labels. */
  Pool innermost(Map<String, String> labels) {
    return children.stream()
        .filter(child -> labels.entrySet().containsAll(child.match.entrySet()))
        .findFirst()
        .map(child -> child.innermost(labels))
        .orElse(this);
  }

  Optional<Pool> find(@Nullable String wanted) {
    return Objects.equals(name, wanted)
        ? Optional.of(this)
        : children.stream().flatMap(child -> child.find(wanted).stream()).findFirst();
  }
}
