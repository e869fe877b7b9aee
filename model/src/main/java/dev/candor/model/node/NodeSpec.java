package dev.candor.model.node;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.candor.model.resource.Quantities;
import dev.candor.model.resource.Resources;
import dev.candor.model.text.Names;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;

/**
 * What a node offers.
 *
 * @param address where the other members of a gang reach it
 */
public record NodeSpec(
    String name,
    Resources resources,
    SortedMap<String, String> labels,
    String address,
    NodeAbilities abilities,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Taint> taints) {
  private static final int MAX_DEVICES = 1_024;

  /** With no taints, as every agent's is. */
  public NodeSpec(
      String name,
      Resources resources,
      SortedMap<String, String> labels,
      String address,
      NodeAbilities abilities) {
    this(name, resources, labels, address, abilities, List.of());
  }

  public NodeSpec {
    taints = Objects.requireNonNullElse(taints, List.of());
    Names.dotted(name);
    Names.title(address);
    labels.forEach(
        (key, value) -> {
          Names.dotted(key);
          Names.title(value);
        });
    resources.forEach(
        (resource, amount) -> {
          if (amount < 0
              || amount > Quantities.LARGEST
              || !Quantities.name(resource).equals(resource)) {
            throw new IllegalArgumentException("a node cannot offer that amount of " + resource);
          }
        });
    long gpu = resources.get(Resources.GPU);
    if (gpu % Resources.WHOLE != 0 || gpu > MAX_DEVICES * Resources.WHOLE) {
      throw new IllegalArgumentException(
          "a node must offer a whole number of GPUs, at most " + MAX_DEVICES);
    }
  }

  public NodeSpec withAddress(String other) {
    return new NodeSpec(name, resources, labels, other, abilities);
  }
}
