package dev.candor.kubernetes.objects;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A PersistentVolume. */
public record Volume(Meta metadata, Spec spec, VolumeClaim.@Nullable Status status)
    implements Item {
  /** Where and how it can be mounted. */
  public record Spec(
      @Nullable Reach nodeAffinity,
      @Nullable Csi csi,
      String storageClassName,
      String volumeAttributesClassName,
      Map<String, String> capacity,
      List<String> accessModes,
      String volumeMode,
      @Nullable Taker claimRef) {}

  /** The claim that it is kept for. An admin may leave the uid out. */
  public record Taker(String namespace, String name, String uid) {}

  /** The nodes that can reach it. */
  public record Reach(@Nullable NodeSelector required) {}

  /** Its driver. */
  public record Csi(String driver) {}

  public boolean isFree() {
    return spec.claimRef() == null
        && metadata.deletionTimestamp() == null
        && status != null
        && status.phase().equals("Available");
  }

  public boolean isKeptFor(VolumeClaim claim) {
    Taker taker = spec.claimRef();
    return taker != null
        && (taker.namespace() + "/" + taker.name()).equals(claim.metadata().key())
        && (taker.uid().isEmpty() || taker.uid().equals(claim.metadata().uid()));
  }
}
