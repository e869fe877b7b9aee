package dev.candor.kubernetes.objects;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A PersistentVolumeClaim. */
public record VolumeClaim(Meta metadata, Spec spec, @Nullable Status status) implements Item {
  /**
   * The annotation by which a scheduler has a volume provisioned. A provisioner that gives up
   * removes it.
   */
  public static final String SELECTED_NODE = "volume.kubernetes.io/selected-node";

  /** What it asks for. */
  public record Spec(
      String volumeName,
      List<String> accessModes,
      String storageClassName,
      String volumeAttributesClassName,
      String volumeMode,
      PodSpec.@Nullable Asked resources,
      @Nullable LabelSelector selector) {}

  /** How it stands. */
  public record Status(String phase) {}

  public boolean isBound() {
    return !spec.volumeName().isEmpty()
        && (metadata.annotations().containsKey("pv.kubernetes.io/bind-completed")
            || (status != null && status.phase().equals("Bound")));
  }

  public String path() {
    return "/api/v1/namespaces/"
        + metadata.namespace()
        + "/persistentvolumeclaims/"
        + metadata.name();
  }
}
