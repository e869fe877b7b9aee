package dev.candor.kubernetes.objects;

import java.util.List;

/** How the volumes of a claim come to be. */
public record StorageClass(
    Meta metadata, String provisioner, String volumeBindingMode, List<Place> allowedTopologies)
    implements Item {
  /** Some nodes for which it can provision. */
  public record Place(List<Expression> matchLabelExpressions) {}

  public boolean waitsForPod() {
    return volumeBindingMode.equals("WaitForFirstConsumer");
  }

  public boolean provisions() {
    return !provisioner.equals("kubernetes.io/no-provisioner");
  }
}
