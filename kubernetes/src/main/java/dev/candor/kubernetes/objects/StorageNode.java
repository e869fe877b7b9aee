package dev.candor.kubernetes.objects;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A CSINode, which has its node's name. */
public record StorageNode(Meta metadata, Spec spec) implements Item {
  /** Its drivers. */
  public record Spec(List<Driver> drivers) {}

  /** One with nothing allocatable has no limit. */
  public record Driver(String name, @Nullable Limit allocatable) {}

  /** How many volumes can be attached. */
  public record Limit(@Nullable Long count) {}
}
