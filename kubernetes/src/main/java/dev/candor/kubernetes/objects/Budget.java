package dev.candor.kubernetes.objects;

import org.jspecify.annotations.Nullable;

/** A PodDisruptionBudget. */
public record Budget(Meta metadata, Spec spec, @Nullable Status status) implements Item {
  /** With no selector it covers no pod. */
  public record Spec(@Nullable LabelSelector selector) {}

  /** What its controller has worked out. */
  public record Status(long observedGeneration, int disruptionsAllowed) {}

  /** The Eviction API allows nothing until the controller has seen the latest spec. */
  public int allowed() {
    return status == null || status.observedGeneration() < metadata.generation()
        ? 0
        : status.disruptionsAllowed();
  }
}
