package dev.candor.kubernetes.objects;

import org.jspecify.annotations.Nullable;

/** A PersistentVolume. */
public record Volume(Meta metadata, Spec spec) implements Item {
  /** Where and how it can be mounted. */
  public record Spec(@Nullable Reach nodeAffinity, @Nullable Csi csi) {}

  /** The nodes that can reach it. */
  public record Reach(@Nullable NodeSelector required) {}

  /** Its driver. */
  public record Csi(String driver) {}
}
