package dev.candor.kubernetes.objects;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An object's metadata. */
public record Meta(
    String name,
    String namespace,
    String uid,
    String resourceVersion,
    long generation,
    Map<String, String> labels,
    Map<String, String> annotations,
    List<Owner> ownerReferences,
    @Nullable Instant creationTimestamp,
    @Nullable Instant deletionTimestamp,
    long deletionGracePeriodSeconds) {
  /** What the object belongs to. */
  public record Owner(String kind, String name, String uid, boolean controller) {}

  /** "namespace/name", or the name of an object that has no namespace. */
  public String key() {
    return namespace.isEmpty() ? name : namespace + "/" + name;
  }

  /** When its deletion was asked for. The timestamp itself is the end of the grace. */
  public Optional<Instant> deletedAt() {
    return Optional.ofNullable(deletionTimestamp)
        .map(end -> end.minusSeconds(deletionGracePeriodSeconds));
  }
}
