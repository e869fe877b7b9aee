package dev.candor.kubernetes.objects;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A PersistentVolumeClaim. */
public record VolumeClaim(Meta metadata, Spec spec, @Nullable Status status) implements Item {
  /** What it asks for. */
  public record Spec(String volumeName, List<String> accessModes) {}

  /** How it stands. */
  public record Status(String phase) {}

  public boolean isBound() {
    return !spec.volumeName().isEmpty()
        && (metadata.annotations().containsKey("pv.kubernetes.io/bind-completed")
            || (status != null && status.phase().equals("Bound")));
  }
}
