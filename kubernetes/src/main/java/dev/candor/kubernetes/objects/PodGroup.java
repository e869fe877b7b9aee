package dev.candor.kubernetes.objects;

import org.jspecify.annotations.Nullable;

/** The coscheduling plugin's gang. */
public record PodGroup(Meta metadata, @Nullable Spec spec) implements Item {
  /** How many must start together. */
  public record Spec(int minMember) {}
}
